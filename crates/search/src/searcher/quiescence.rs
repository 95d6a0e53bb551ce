//! Past the horizon, `selective` plays out captures until the position is quiet enough to score.

use super::draws::mate_or_stalemate;
use super::{Rules, Searcher};
use crate::ordering::{Picker, victim_value};
use crate::{Depth, Node, Progress, Score, Searched};

/// What a capture may gain beyond the piece it takes.
const DELTA_MARGIN: i32 = 180;
/// From here on only recaptures are tried, so that a board full of queens still ends.
const RECAPTURE_DEPTH: Depth = Depth(-6);

impl Searcher<'_> {
    pub(super) fn quiesce<R: Rules>(&mut self, node: &Node) -> Searched<Score> {
        if self.is_drawn(node, self.setup.switches.repetition) {
            return Ok(self.leaf(Score::DRAW));
        }
        let standing = self.standing::<R>(node);
        let in_check = node.position.in_check();
        if !self.setup.switches.quiescence
            || node.ply.is_last()
            || !in_check && standing >= node.window.beta
        {
            return Ok(self.leaf(standing));
        }

        let mut progress = Progress::new(node.window);
        if !in_check {
            // The mover may decline every capture.
            progress.score = standing;
            progress.window.alpha = standing.max(node.window.alpha);
        }
        self.keys[node.ply.0] = node.position.board().hash();
        let last_target = self.move_into(node).map(|mv| mv.to());
        let mut picker = Picker::new(None, !in_check);
        let mut has_children = false;
        while let Some(mv) = picker.next::<R>(self, node) {
            if in_check {
                if !progress.score.is_loss() && node.position.is_quiet(mv) {
                    break;
                }
            } else if standing + victim_value(&node.position, mv) + DELTA_MARGIN
                <= progress.window.alpha
            {
                // Captures come biggest first, so none of the rest can reach alpha either.
                progress.score =
                    progress.score.max(standing + victim_value(&node.position, mv) + DELTA_MARGIN);
                break;
            } else if node.depth <= RECAPTURE_DEPTH && Some(mv.to()) != last_target {
                continue;
            }
            has_children = true;
            let mut child = node.below();
            self.make::<R>(&mut child, Some(mv));
            child.window = -progress.window;
            self.count_node::<R>()?;
            let score = self.quiesce::<R>(&child)?;
            if R::METERED {
                self.record_visit(&child, None, score);
            }
            if -score > progress.score {
                self.best_updated::<R>(1);
            }
            progress.record(mv, -score);
            if progress.is_cutoff() {
                break;
            }
        }
        Ok(match has_children {
            true => progress.score,
            false if in_check => self.leaf(mate_or_stalemate(node)),
            false => self.leaf(progress.score),
        })
    }
}
