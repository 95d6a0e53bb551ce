//! The task's own process: it reads one order, searches, and reports each result at once.

use std::io::{self, Write};
use std::time::Duration;
use std::{process, thread};

use plyscale_engine::{Limits, Registry, Session, Stop};
use plyscale_results::Source;
use rustix::process::{Signal, getpid, kill_process_group};

use super::protocol::{MARK, Message, Order};
use super::rows;
use crate::Error;
use crate::plan::here::too_few_cores;

/// Does the task that arrives on standard input. The binary must call this for [`TASK_COMMAND`](super::TASK_COMMAND).
pub fn serve_task(registry: &Registry) -> Result<(), Error> {
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let order = serde_json::from_str(&line)
        .map_err(|_| Error::refused("only `run` and `submit` start tasks"))?;
    thread::spawn(|| {
        // The input closes when the runner dies, even by `kill -9`.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandon()
    });
    if let Err(cause) = search_all(registry, order) {
        send(&Message::Failed(cause.to_string()));
    }
    Ok(())
}

fn search_all(registry: &Registry, mut order: Order) -> Result<(), plyscale_engine::Error> {
    let mut session = Session::open(registry, &order.config)?;
    if order.blank.source == Source::Measured {
        // Only now is it known what a launcher gave the ranks.
        let granted = session.granted_cores();
        order.blank.granted_cores = Some(granted);
        order.blank.oversubscribed = order.config.workers > granted;
        if order.blank.oversubscribed && !order.oversubscribe {
            return Err(plyscale_engine::Error::Failed(too_few_cores(
                &order.blank.series,
                order.config.workers,
                granted,
            )));
        }
    }
    send(&Message::Started);

    let movetime = order.limits.movetime_ms.map(Duration::from_millis);
    let limits = Limits {
        depth: order.limits.depth,
        nodes: order.limits.nodes,
        movetime,
        ..Limits::default()
    };
    let mut is_clear = true;
    let mut search = |game, limits: &Limits| {
        if !std::mem::take(&mut is_clear) {
            session.clear()?;
        }
        session.search(game, limits, &Stop::new(), &mut |_| {})
    };
    if let Some((longest, entry)) = order.warmup.zip(order.entries.first()) {
        let movetime = Some(movetime.unwrap_or(longest).min(longest));
        search(&entry.game, &Limits { movetime, ..limits.clone() })?;
    }
    for (index, entry) in order.entries.iter().enumerate() {
        let outcome = search(&entry.game, &limits)?;
        if let Some(line) = outcome.cache_absent.clone().filter(|_| index == 0) {
            send(&Message::CountersAbsent(line));
        }
        send(&if order.config.timeline {
            Message::Timeline(rows::timeline(&order.blank, entry, &outcome))
        } else {
            Message::Row(Box::new(rows::row(&order.blank, entry, &outcome)))
        });
    }
    Ok(())
}

fn send(message: &Message) {
    // The leading newline ends anything that a variant has printed without one.
    let line = format!("\n{MARK}{}\n", serde_json::to_string(message).expect("a message is JSON"));
    if io::stdout().write_all(line.as_bytes()).is_err() {
        abandon();
    }
}

/// With no runner to hear the results, ends this process and the launcher or engine that it started.
fn abandon() -> ! {
    let _ = kill_process_group(getpid(), Signal::TERM);
    process::exit(1)
}
