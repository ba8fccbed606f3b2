//! Where each node stands across the picture: subtrees as close as their outlines allow, and each
//! parent over the middle of its children.

use std::collections::VecDeque;

use super::fold::Item;

const GAP: f64 = 10.0;
/// Between cousins, so that families can be told apart.
const FAMILY_GAP: f64 = 24.0;

/// How far something reaches from a centre line; `left` is negative.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub left: f64,
    pub right: f64,
}

impl Span {
    fn moved(self, by: f64) -> Self {
        Self { left: self.left + by, right: self.right + by }
    }

    fn mirrored(self) -> Self {
        Self { left: -self.right, right: -self.left }
    }

    fn joined(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }
}

/// The span of each level of a subtree, from the top. Moving it costs nothing.
#[derive(Default)]
struct Outline {
    levels: VecDeque<Span>,
    shift: f64,
}

impl Outline {
    fn spans(&self) -> impl Iterator<Item = Span> {
        self.levels.iter().map(|span| span.moved(self.shift))
    }

    fn merge(&mut self, part: impl Iterator<Item = Span>) {
        for (level, span) in part.map(|span| span.moved(-self.shift)).enumerate() {
            match self.levels.get_mut(level) {
                Some(old) => *old = old.joined(span),
                None => self.levels.push_back(span),
            }
        }
    }
}

/// The centre of each item, measured from the left edge of the picture, and the picture's width.
pub fn arrange(items: &[Item], spans: &[Span]) -> (Vec<f64>, f64) {
    let mut centres = vec![0.0; items.len()];
    let whole = outline(0, items, spans, &mut centres).spans().fold(spans[0], Span::joined);
    for (index, item) in items.iter().enumerate() {
        centres[index] += item.parent.map_or(-whole.left, |parent| centres[parent]);
    }
    (centres, whole.right - whole.left)
}

/// Arranges a subtree, and notes in `offsets` how far each node is from its parent. The deepest
/// child's outline is reused, and never walked to its end, which keeps the cost linear.
fn outline(index: usize, items: &[Item], spans: &[Span], offsets: &mut [f64]) -> Outline {
    let children = &items[index].children;
    let mut outlines: Vec<_> =
        children.iter().map(|&child| outline(child, items, spans, offsets)).collect();
    let mut depths: Vec<_> = outlines.iter().map(|outline| outline.levels.len()).collect();
    depths.sort_unstable();
    let contested = depths.iter().rev().nth(1).map_or(0, |&depth| depth);
    // Packing from one side crowds small subtrees to that side. The mean of both is even.
    let from_left = pack(outlines.iter(), contested, |span| span);
    let from_right = pack(outlines.iter().rev(), contested, Span::mirrored);
    for (rank, (&child, outline)) in children.iter().zip(&mut outlines).enumerate() {
        offsets[child] = (from_left[rank] - from_right[children.len() - 1 - rank]) / 2.0;
        outline.shift += offsets[child];
    }
    outlines.sort_by_key(|outline| outline.levels.len());
    let mut whole = outlines.pop().unwrap_or_default();
    outlines.iter().for_each(|outline| whole.merge(outline.spans()));
    whole.levels.push_front(spans[index].moved(-whole.shift));
    whole
}

/// Puts each outline as far left as its top `levels` allow. The first and last centres add up to 0.
fn pack<'a>(
    outlines: impl Iterator<Item = &'a Outline>,
    levels: usize,
    view: fn(Span) -> Span,
) -> Vec<f64> {
    let (mut placed, mut centres) = (Outline::default(), Vec::new());
    for outline in outlines {
        let spans = || outline.spans().take(levels).map(view);
        let needs = placed.spans().zip(spans()).enumerate().map(|(level, (before, span))| {
            before.right - span.left + if level == 0 { GAP } else { FAMILY_GAP }
        });
        let centre = needs.fold(0.0, f64::max);
        placed.merge(spans().map(|span| span.moved(centre)));
        centres.push(centre);
    }
    let middle = centres.last().map_or(0.0, |last| last / 2.0);
    centres.into_iter().map(|centre| centre - middle).collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::fold::fold;
    use super::*;
    use crate::tree::{Algorithm, Solution, read};

    fn ragged(random: &mut Rng, depth: u32) -> String {
        let children: Vec<_> =
            (0..random.u32(..=depth.min(4))).map(|_| ragged(random, depth - 1)).collect();
        if children.is_empty() { "0".into() } else { format!("[{}]", children.join(",")) }
    }

    #[test]
    fn nodes_keep_their_order_and_their_distance_inside_the_picture() {
        let mut random = Rng::with_seed(2);
        for _ in 0..200 {
            let text = ragged(&mut random, 7);
            let tree = read(&text, None, &mut Vec::new()).unwrap();
            let solution = Solution::new(&tree, Algorithm::Minimax);
            let items = fold(&solution, usize::MAX, true);
            let span = |_| Span { left: -20.0 * random.f64(), right: 90.0 * random.f64() };
            let spans: Vec<_> = items.iter().map(span).collect();
            let (centres, width) = arrange(&items, &spans);
            let mut taken = [-GAP; 8];
            for ((item, span), centre) in items.iter().zip(spans).zip(centres) {
                let Span { left, right } = span.moved(centre);
                assert!(left > taken[item.depth] + GAP - 1e-6 && right < width + 1e-6, "{text}");
                taken[item.depth] = right;
            }
        }
    }
}
