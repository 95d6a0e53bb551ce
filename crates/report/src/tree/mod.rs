//! A search tree as an SVG picture.

mod header;
mod nodes;
mod sheet;

use sheet::Sheet;

pub struct Picture {
    pub title: String,
    pub notes: Vec<String>,
    /// The root's pieces by their FEN letters, rank by rank from a1.
    pub board: [Option<char>; 64],
    /// Who moves at the root, and who replies.
    pub movers: [&'static str; 2],
    /// Each worker's name. Empty for a serial search.
    pub workers: Vec<String>,
    pub root: Branch,
}

/// A node and all below it.
pub struct Branch {
    /// The move that leads to it.
    pub label: String,
    /// `None` if its search was called off.
    pub valued: Option<Valued>,
    pub is_on_best_line: bool,
    pub children: Vec<Branch>,
    pub never_visited: Vec<String>,
}

/// The last finished search of a node.
pub struct Valued {
    pub window: String,
    pub score: String,
    pub cutoff: Option<Cutoff>,
    pub worker: usize,
    /// How often the node was searched in all.
    pub searches: usize,
}

#[derive(Clone, Copy)]
pub enum Cutoff {
    Alpha,
    Beta,
}

impl Branch {
    /// The sum of `count` over this node and all below it.
    pub fn total(&self, count: &dyn Fn(&Branch) -> usize) -> usize {
        count(self) + self.children.iter().map(|child| child.total(count)).sum::<usize>()
    }
}

pub fn draw(picture: &Picture) -> String {
    let mut sheet = Sheet::default();
    let width = nodes::width(&picture.root).max(header::LEAST_WIDTH);
    let top = header::draw(&mut sheet, picture, width);
    let bottom = nodes::draw(&mut sheet, picture, width, top);
    sheet.finish(&picture.title, width, bottom + sheet::MARGIN)
}
