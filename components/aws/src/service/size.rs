//! The sizes of task that Fargate has.

/// For each number of CPU units, the least and the most memory in MB, and the step between.
const SIZES: [(u32, u32, u32, u32); 7] = [
    (256, 1024, 2048, 1024),
    (512, 1024, 4096, 1024),
    (1024, 2048, 8192, 1024),
    (2048, 4096, 16_384, 1024),
    (4096, 8192, 30_720, 1024),
    (8192, 16_384, 61_440, 4096),
    (16_384, 32_768, 122_880, 8192),
];

/// The one size that is off the steps.
pub(super) const SMALLEST: (u32, u32) = (256, 512);

/// What Fargate has instead, if it lacks this size.
pub(super) fn alternatives(cpu: u32, memory: u32) -> Option<String> {
    let Some(&(_, least, most, step)) = SIZES.iter().find(|it| it.0 == cpu) else {
        let all = SIZES.map(|it| it.0.to_string()).join(", ");
        return Some(format!("the CPU units are one of {all}"));
    };
    let is_on_a_step = (least..=most).contains(&memory) && memory.is_multiple_of(step);
    let smallest = if cpu == SMALLEST.0 { "512, or " } else { "" };
    (!is_on_a_step && (cpu, memory) != SMALLEST).then(|| {
        format!("with {cpu} CPU units the memory is {smallest}{least} to {most} in steps of {step}")
    })
}
