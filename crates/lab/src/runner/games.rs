//! Doing the tasks of matches: one after another, each with its games side by side.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use indicatif::ProgressBar;
use plyscale_notation::pgn_date;
use plyscale_results::stats::{Standing, Standings};
use plyscale_results::{Failure, Row, RowWriter};

use super::{Lanes, Runner, Sink, progress_bar};
use crate::matches::referee::{Referee, Seat};
use crate::plan::describe;
use crate::{Assignment, Error, Task, interrupt};

/// How often rows are made safe from a power cut, and a log is told how the match stands.
const INTERVAL: Duration = Duration::from_secs(30);

/// What the threads of one match share.
struct Scoresheet {
    rows: RowWriter,
    standing: Standing,
    synced: Instant,
}

impl Runner {
    pub(super) fn play_all(
        &self,
        assignments: &[Assignment],
        sink: Sink,
    ) -> Result<Vec<Failure>, Error> {
        let (mut failures, standings) = (Vec::new(), Standings::read(&self.folder)?);
        let games = assignments.iter().map(|assignment| assignment.positions.len() as u64);
        let progress = progress_bar(games.sum(), "games");
        let mut play = |assignment: &Assignment| {
            let Task { series, workers, repeat } = assignment.task.clone();
            let sheet = Mutex::new(Scoresheet {
                rows: match sink {
                    Sink::Runs => self.folder.append()?,
                    Sink::Inbox => self.folder.inbox_writer(&series, workers, repeat)?,
                },
                standing: standings.of(&series, workers).cloned().unwrap_or_default(),
                synced: Instant::now(),
            });
            let played = self.play_match(assignment, &sheet, &progress);
            let rows = sheet.into_inner().expect("no holder panics").rows;
            if sink == Sink::Runs { rows.sync() } else { rows.finish() }?;
            match played {
                Ok(()) => Ok(self.folder.clear_failure(&series, workers, repeat)?),
                Err(Error::Failed(cause)) => {
                    progress.suspend(|| eprintln!("failed: {}: {cause}", assignment.task));
                    let host = self.machine.host.clone();
                    let failure =
                        Failure { series, workers, repeat, cause, host, ..Failure::default() };
                    self.folder.save_failure(&failure)?;
                    failures.push(failure);
                    Ok(())
                }
                Err(error) => Err(error),
            }
        };
        let outcome = assignments.iter().try_for_each(&mut play);
        progress.finish_and_clear();
        outcome.map(|()| failures)
    }

    fn play_match(
        &self,
        assignment: &Assignment,
        sheet: &Mutex<Scoresheet>,
        progress: &ProgressBar,
    ) -> Result<(), Error> {
        let (series, point) = assignment.task.locate(self.folder.manifest());
        let contest = series.contest.as_deref().expect("every series of the folder is a match");
        let granted = self.machine.granted_cores * self.nodes;
        let blank = Row {
            source: series.source_of_games(),
            opponent: contest.opponent.name.clone(),
            granted_cores: Some(granted),
            oversubscribed: series.cores(point) > granted,
            node_use: self.node_use.filter(|_| series.widest_side(point).is_some()),
            ..self.blank_row(&assignment.task, &self.binary.build_of(series)?)
        };
        let cores = self.machine.physical_cores.unwrap_or(1);
        let count = series.games_at_once(point, cores).min(self.jobs);
        let played = Lanes::run(&assignment.positions, count, |lanes| {
            let should_stop = &|| lanes.should_stop();
            let referee = Referee { contest, program: &self.binary.path, should_stop };
            let mut seats = self.seats(assignment)?;
            while let Some(&index) = lanes.take()? {
                self.binary.check_unchanged()?;
                self.digests.check_unchanged(series)?;
                let row = referee.play(&mut seats, &self.entries[index], &blank)?;
                let mut sheet = sheet.lock().expect("no holder panics");
                sheet.enter(&Row { date: pgn_date(SystemTime::now()), ..row }, progress)?;
                if sheet.standing.is_decided() {
                    lanes.stop();
                }
            }
            Ok(())
        });
        match played {
            _ if interrupt::requested() => Err(Error::Interrupted),
            // The test's verdict stopped the games.
            Err(Error::Interrupted) => Ok(()),
            played => played,
        }
    }

    fn seats(&self, Assignment { task, launcher, .. }: &Assignment) -> Result<[Seat; 2], Error> {
        let (series, point) = task.locate(self.folder.manifest());
        let mut seats = series.sides(point).map(|(side, point)| {
            let config = describe::player(side, point, launcher.clone(), self.folder.path());
            Ok(Seat::new(&side.label, config.map_err(Error::refused)?, point.limits))
        });
        let mut next =
            || seats.next().unwrap_or_else(|| Err(Error::refused("the match has no opponent")));
        Ok([next()?, next()?])
    }
}

impl Scoresheet {
    fn enter(&mut self, row: &Row, progress: &ProgressBar) -> Result<(), Error> {
        self.rows.write(row)?;
        self.standing.add(row);
        let [losses, draws, wins] = self.standing.games;
        let test =
            self.standing.sprt.map(|state| format!(", LLR {:.2}", state.llr)).unwrap_or_default();
        let (elo, source) = (self.standing.elo(), row.source);
        let news = format!("+{wins} ={draws} -{losses}, {source} Elo {elo}{test}: {}", row.series);
        if self.synced.elapsed() > INTERVAL {
            self.rows.sync()?;
            self.synced = Instant::now();
            if progress.is_hidden() {
                eprintln!("{news}");
            }
        }
        progress.set_message(news);
        progress.inc(1);
        Ok(())
    }
}
