//! The numbers of the search. Budgets and surprises are in eighths of a natural logarithm.

crate::search::tunables! {
    /// What even a forced move costs.
    move_cost = 4, 1..=16;
    /// The percentage of its own surprise that the likeliest move costs as well.
    openness_cost = 60, 0..=150;
    /// The percentage of the gap to the likeliest move that a reduced move costs on top.
    gap_cost = 100, 25..=200;
    /// The percentage of the budget that a move's gap may be, if it is to be searched at all.
    breadth = 100, 25..=300;
    /// The budget that a node loses for ten points between its evaluation and the window.
    surplus_cost = 16, 0..=80;
    deficit_cost = 8, 0..=80;
    /// The score that a move loses for a gap of eight, and at the most.
    doubt = 24, 0..=150;
    greatest_doubt = 80, 0..=600;
    /// The percentage of a last node's value that is its own evaluation.
    smoothing = 0, 0..=80;
    smoothing_budget = 16, 1..=80;
    /// How much likelier a move that finishes the game is at the root than the network says.
    finishing_bonus = 20, 0..=48;
    /// The scale of the noise on the root's surprises in self-play.
    exploration = 6, 0..=16;
}
