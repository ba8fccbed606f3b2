//! The numbers of the search. Budgets and surprises are in eighths of a natural logarithm.

crate::search::tunables! {
    /// What even a forced move costs.
    move_cost = 4, 1..=16;
    /// The percentage of its own surprise that the likeliest move costs as well.
    openness_cost = 90, 0..=150;
    /// The percentage of the gap to the likeliest move that a reduced move costs on top.
    gap_cost = 100, 25..=200;
    /// The percentage of the budget that a move's gap may be, if it is to be searched at all.
    breadth = 170, 25..=300;
    /// The score that a move loses for a gap of eight, and at the most.
    doubt = 16, 0..=150;
    greatest_doubt = 80, 0..=600;
    /// The percentage of a node's value that is its own evaluation, up to this budget.
    blend_share = 40, 0..=80;
    blend_budget = 16, 1..=80;
    /// How much likelier a move that finishes the game is at the root than the network says.
    finishing_bonus = 20, 0..=48;
    /// The scale of the noise on the root's surprises in self-play.
    exploration = 6, 0..=16;
}
