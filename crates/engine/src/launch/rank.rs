//! A rank's end of a launched MPI job.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use plyscale_runtime::{CacheCounts, Communicator, Cores, MpiWorld, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{REPLY_MARK, Reply, Request};
use crate::local::Local;
use crate::session::{Backend, root_of};
use crate::{Checked, Error, Outcome, Registry, Source};

/// Serves as one of `ranks` ranks until the session that launched it ends.
pub fn serve_rank(registry: &Registry, ranks: usize) -> Result<(), Error> {
    let world = MpiWorld::join().map_err(Error::Failed)?;
    let size = world.everyone().size();
    if size != ranks {
        let library = MpiWorld::library_version().unwrap_or_default();
        let cause = format!(
            "asked for {ranks} ranks but joined a world of {size}: most likely the launcher belongs to another MPI than this build's ({library})"
        );
        send(&Reply::Failed(cause.clone()));
        return Err(Error::Failed(cause));
    }
    if let Err(error) = serve(registry, &world) {
        // Returning would finalize, which waits for ranks that will never get there.
        eprintln!("rank {}: {error}", world.everyone().rank());
        MpiWorld::abort();
    }
    Ok(())
}

fn serve(registry: &Registry, world: &MpiWorld) -> Result<(), Error> {
    let is_first = world.everyone().rank() == 0;
    let inbox = is_first.then(read_requests);
    let reply = |reply: Reply| is_first.then(|| send(&reply));
    let next_request = || {
        let (line, stop) = inbox.as_ref().and_then(|inbox| inbox.recv().ok()).unwrap_or_default();
        let request = serde_json::from_slice(&world.broadcast(line.into_bytes()));
        request.map(|request: Request| (request, stop)).map_err(Error::failed)
    };

    let (Request::Open(config), _) = next_request()? else { return Ok(()) };
    let (mut local, granted_cores) = open(&registry.check(&config)?, world)?;
    reply(Reply::Opened { granted_cores });
    loop {
        match next_request()? {
            (Request::Clear, _) => {
                local.clear()?;
                world.everyone().max(0);
                reply(Reply::Cleared);
            }
            (Request::Search(game, limits), stop) => {
                let root = root_of(&game, &limits);
                let announce = &mut |iteration: &crate::Iteration| {
                    _ = reply(Reply::Iteration(iteration.clone()))
                };
                let own = world.relaying(&stop, || {
                    local.run(world.everyone(), &root, &limits, &stop, announce)
                });
                let (reports, counts): (Vec<_>, Vec<_>) = gather(world, &own)?.into_iter().unzip();
                if let Some(counts) =
                    counts.into_iter().reduce(|a, b| Ok(CacheCounts::plus(a?, b?)))
                {
                    let outcome =
                        Outcome::of(&reports, &root, Source::Measured).with_counters(counts);
                    reply(Reply::Outcome(outcome.into()));
                }
            }
            (Request::TimeMessages, _) => {
                _ = reply(Reply::MessageTimes(time_messages(world.everyone())))
            }
            _ => return Ok(()),
        }
    }
}

/// Bounces a message between two ranks, then polls with none to come.
fn time_messages(pair: &dyn Communicator) -> [f64; 2] {
    const TIMES: u32 = 50_000;
    let nanos_each = |action: &dyn Fn()| {
        pair.max(0);
        let began = Instant::now();
        (0..TIMES).for_each(|_| action());
        began.elapsed().as_secs_f64() * 1e9 / f64::from(TIMES)
    };
    let take_turn = |sender: usize| match pair.rank() == sender {
        true => pair.send(1 - sender, &[0; 8]),
        false => while pair.poll().is_none() {},
    };
    [nanos_each(&|| (0..2).for_each(take_turn)) / 2.0, nanos_each(&|| drop(pair.poll()))]
}

/// Starts this rank's threads. On rank 0 it also counts the cores that all ranks have between them.
fn open(checked: &Checked, world: &MpiWorld) -> Result<(Local, usize), Error> {
    let (cores, threads) = (Cores::granted(), checked.threads);
    let (first_here, place, ranks_here) = world.on_this_machine();
    let ids = if cores.ids.is_empty() {
        (0..crate::granted_cores()).collect()
    } else {
        // A quota may allow fewer than the mask does.
        cores.ids.iter().copied().take(crate::granted_cores()).collect::<Vec<_>>()
    };
    let granted: BTreeSet<_> = gather(world, &(first_here, ids))?
        .into_iter()
        .flat_map(|(machine, ids)| ids.into_iter().map(move |id| (machine, id)))
        .collect();

    // A rank that sees too few cores for its whole machine was given its own by the launcher.
    let mut own: Vec<_> = cores
        .assign(checked.placement(), ranks_here * threads)
        .into_iter()
        .skip(place * threads)
        .take(threads)
        .collect();
    if own.is_empty() && cores.ids.len() == threads && threads > 1 {
        own = cores.ids;
    }
    let local = Local::on_cores(checked, if checked.pins() { own } else { Vec::new() })?;
    world.everyone().max(0);
    Ok((local, granted.len()))
}

/// Every rank's value on rank 0, and nothing on the others.
fn gather<T: Serialize + DeserializeOwned>(world: &MpiWorld, own: &T) -> Result<Vec<T>, Error> {
    let all = world.gather(&serde_json::to_vec(own).map_err(Error::failed)?);
    all.iter().map(|bytes| serde_json::from_slice(bytes).map_err(Error::failed)).collect()
}

/// Reads standard input on a thread of its own, so that a stop is seen during a search.
fn read_requests() -> Receiver<(String, Stop)> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut latest = Stop::new();
        for line in io::stdin().lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(Request::Stop) => latest.request(),
                Ok(Request::Quit) => {
                    latest.request();
                    return drop(sender.send((line, latest)));
                }
                _ => {
                    latest = Stop::new();
                    drop(sender.send((line, latest.clone())));
                }
            }
        }
        // The session died without a word. The launcher ends the other ranks when this one fails.
        std::process::exit(1);
    });
    inbox
}

fn send(reply: &Reply) {
    let line =
        format!("{REPLY_MARK}{}\n", serde_json::to_string(reply).expect("a reply is plain data"));
    // If the session is gone, the end of standard input ends the job.
    let _ = io::stdout().write_all(line.as_bytes());
}
