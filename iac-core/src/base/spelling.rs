//! Finds what a misspelt word was meant to be.

/// The candidate that `word` is a few slips away from, whatever their case.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let most = word.len().div_ceil(5).min(3);
    let word = word.to_lowercase();
    let candidates = candidates.into_iter();
    candidates
        .filter(|it| it.len().abs_diff(word.len()) <= most)
        .map(|it| (strsim::osa_distance(&word, &it.to_lowercase()), it))
        .filter(|(distance, _)| *distance <= most && *distance < word.len())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, it)| it)
}
