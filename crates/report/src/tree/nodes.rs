//! The tree itself: the root at the top, and each node's leaves in a stack beneath it.

use super::sheet::{MARGIN, Sheet, Xy, fill_of};
use super::{Branch, Cutoff, Picture};
use crate::text::wrap;

const BOX: Xy = (132.0, 40.0);
/// Room beside a stack for the line that its leaves hang from.
const COLUMN: f64 = BOX.0 + 22.0;
const LEVEL: f64 = 98.0;
const STACKED: f64 = BOX.1 + 5.0;
/// Room on the left for naming the levels.
const GUTTER: f64 = MARGIN + 80.0;
const GHOST_LINE: f64 = 15.0;
const GHOST_LETTERS: usize = 16;
const MOST_GHOST_LINES: usize = 3;

pub fn width(root: &Branch) -> f64 {
    GUTTER + columns(root) * COLUMN + MARGIN
}

fn is_leaf(branch: &Branch) -> bool {
    branch.children.is_empty() && branch.never_visited.is_empty()
}

fn has_only_leaves(branch: &Branch) -> bool {
    branch.children.iter().all(is_leaf)
}

fn columns(branch: &Branch) -> f64 {
    if has_only_leaves(branch) {
        return 1.0;
    }
    branch.children.iter().map(columns).sum::<f64>()
        + f64::from(u8::from(!branch.never_visited.is_empty()))
}

struct Painter<'a> {
    sheet: &'a mut Sheet,
    shows_workers: bool,
    top: f64,
    bottom: f64,
    levels: usize,
}

/// Returns the height of the lowest box's foot.
pub fn draw(sheet: &mut Sheet, picture: &Picture, sheet_width: f64, top: f64) -> f64 {
    let shows_workers = !picture.workers.is_empty();
    let mut painter = Painter { sheet, shows_workers, top, bottom: top, levels: 0 };
    painter.branch(&picture.root, GUTTER + (sheet_width - width(&picture.root)) / 2.0, 0);
    let Painter { bottom, levels, .. } = painter;
    for level in 0..levels {
        let y = top + LEVEL * level as f64;
        sheet.text("level", (MARGIN, y + 16.0), picture.movers[level % 2]);
        sheet.text("level", (MARGIN, y + 32.0), ["maximises", "minimises"][level % 2]);
    }
    bottom
}

impl Painter<'_> {
    /// Draws a branch in the columns from `left` on, and returns the middle of its box's top.
    fn branch(&mut self, branch: &Branch, left: f64, level: usize) -> Xy {
        let y = self.top + LEVEL * level as f64;
        self.levels = self.levels.max(level + 1);
        let first = left + COLUMN - BOX.0 / 2.0;
        let x = if has_only_leaves(branch) {
            self.stack(branch, (first, y));
            first
        } else {
            self.fan(branch, left, level)
        };
        self.node(branch, (x, y));
        (x, y)
    }

    /// Draws the children side by side, and returns the middle of them.
    fn fan(&mut self, branch: &Branch, mut left: f64, level: usize) -> f64 {
        let mut ends = Vec::new();
        for child in &branch.children {
            ends.push((edge_class(child), self.branch(child, left, level + 1)));
            left += columns(child) * COLUMN;
        }
        let y = self.top + LEVEL * level as f64;
        if !branch.never_visited.is_empty() {
            let at = (left + COLUMN - BOX.0 / 2.0, y + LEVEL);
            self.ghost(&branch.never_visited, at);
            ends.push(("ghost", at));
        }
        let x = (ends[0].1.0 + ends[ends.len() - 1].1.0) / 2.0;
        for (class, end) in ends {
            self.sheet.line(class, &[(x, y + BOX.1), end]);
        }
        x
    }

    fn stack(&mut self, branch: &Branch, (x, y): Xy) {
        let (side, mut top) = (x - BOX.0 / 2.0, y + BOX.1 + 18.0);
        let hanger = |top: f64| {
            let (spine, middle) = (side - 9.0, BOX.1 / 2.0);
            [
                (side, y + middle),
                (spine, y + middle),
                (spine, top + middle - 8.0),
                (side, top + middle - 8.0),
            ]
        };
        for child in &branch.children {
            self.sheet.line(edge_class(child), &hanger(top));
            self.node(child, (x, top));
            top += STACKED;
        }
        if !branch.never_visited.is_empty() {
            self.sheet.line("ghost", &hanger(top));
            self.ghost(&branch.never_visited, (x, top));
        }
    }

    fn node(&mut self, branch: &Branch, (x, y): Xy) {
        let (left, right) = (x - BOX.0 / 2.0, x + BOX.0 / 2.0);
        let (sheet, first, second) = (&mut *self.sheet, y + 17.0, y + 33.0);
        self.bottom = self.bottom.max(y + BOX.1);
        let worker =
            branch.valued.as_ref().map(|valued| valued.worker).filter(|_| self.shows_workers);
        let fill = if branch.valued.is_some() { fill_of(worker) } else { "#fff" };
        let kind = if is_leaf(branch) { "leaf" } else { "node" };
        let class = &format!("{kind} {}", edge_class(branch));
        sheet.rectangle(class, fill, (left, y), BOX);
        sheet.text("move", (left + 6.0, first), &branch.label);
        let Some(valued) = &branch.valued else {
            return sheet.text("window", (left + 6.0, second), "called off");
        };
        sheet.text("score", (right - 6.0, first), &valued.score);
        sheet.text("window", (left + 6.0, second), &valued.window);
        if let Some(worker) = worker {
            sheet.text("worker", (right - 6.0, second), &worker.to_string());
        }
        if valued.searches > 1 {
            let after_label = left + 26.0 + 10.0 * branch.label.len() as f64;
            sheet.text("worker", (after_label, first), &format!("×{}", valued.searches));
        }
        if let Some(cutoff) = valued.cutoff {
            let words = match cutoff {
                Cutoff::Alpha => "α cutoff",
                Cutoff::Beta => "β cutoff",
            };
            sheet.text("cutoff", (left + 2.0, y - 4.0), words);
        }
    }

    /// One box for all of a node's moves that were never visited.
    fn ghost(&mut self, moves: &[String], (x, y): Xy) {
        let mut texts = wrap(&moves.join(" "), GHOST_LETTERS);
        if texts.len() > MOST_GHOST_LINES {
            let hidden = texts.split_off(MOST_GHOST_LINES - 1).join(" ");
            texts.push(format!("and {} more", hidden.split(' ').count()));
        }
        let height = 10.0 + GHOST_LINE * texts.len() as f64;
        self.sheet.rectangle("ghost", "#fff", (x - BOX.0 / 2.0, y), (BOX.0, height));
        for (row, words) in texts.iter().enumerate() {
            self.sheet.text("skipped", (x, y + 17.0 + GHOST_LINE * row as f64), words);
        }
        self.bottom = self.bottom.max(y + height);
    }
}

fn edge_class(child: &Branch) -> &'static str {
    if child.is_on_best_line { "best" } else { "" }
}
