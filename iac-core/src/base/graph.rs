//! Ordering a graph without recursion, as a chain of references can be any length.

use super::At;

/// After this many, more cycles tell the user nothing new.
const MAX_CYCLES: usize = 20;

/// Each node of a cycle, with the line that leads on from it.
pub type Cycle = Vec<(usize, At)>;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    /// It is on the path, at this position.
    Open(usize),
    Done,
}

/// Every node after those that it has edges to, and the cycles that spoil that.
pub fn sort<'a>(
    count: usize,
    edges: impl Fn(usize) -> &'a [(usize, At)],
) -> (Vec<usize>, Vec<Cycle>) {
    let mut visits = vec![Visit::Pending; count];
    let mut order = Vec::with_capacity(count);
    let mut cycles: Vec<Cycle> = Vec::new();
    // Each node on the path, with how many of its edges have been taken.
    let mut path: Vec<(usize, usize)> = Vec::new();
    for start in 0..count {
        if visits[start] == Visit::Pending {
            visits[start] = Visit::Open(0);
            path.push((start, 0));
        }
        while let Some((node, taken)) = path.last_mut() {
            let Some(&(next, _)) = edges(*node).get(*taken) else {
                visits[*node] = Visit::Done;
                order.push(*node);
                path.pop();
                continue;
            };
            *taken += 1;
            match visits[next] {
                Visit::Pending => {
                    visits[next] = Visit::Open(path.len());
                    path.push((next, 0));
                }
                Visit::Open(position) if cycles.len() < MAX_CYCLES => {
                    cycles.push(
                        path[position..]
                            .iter()
                            .map(|&(node, taken)| (node, edges(node)[taken - 1].1))
                            .collect(),
                    );
                }
                _ => {}
            }
        }
    }
    (order, cycles)
}
