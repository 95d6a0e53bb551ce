//! Measures this machine and writes a simulation profile of it.

mod machine;
mod work;

use std::fmt::Write;

use plyscale_search::Work;
use plyscale_sim::Profile;

use crate::launch::Launched;
use crate::{Config, Error, Registry};

const SLOWEST_CREDIBLE_MESSAGE_NS: f64 = 100_000.0;

/// The text of a profile in which each value says where it came from, and the mean relative error
/// with which its work costs reproduce the searches they were fitted to.
pub fn calibrate(registry: &Registry) -> Result<(String, f64), Error> {
    let assumed = Profile::load("bridges2").map_err(Error::Failed)?;
    let (shape, shape_origin) = match machine::topology() {
        Some(shape) => (shape, "read from the operating system"),
        None => {
            (assumed.topology, "assumed, as in the bridges2 profile: set them for this machine")
        }
    };
    let [l2_hit, l3_hit, same_socket] = machine::probe_latencies(&shape);
    let other_socket = same_socket * assumed.memory_ns.other_socket / assumed.memory_ns.same_socket;
    let plyscale_sim::Network { between_nodes_ns, gigabytes_per_second, split_ns, .. } =
        assumed.network;
    let two_ranks = Config {
        variant: plyscale_ranks::MPI_ROOT.name.to_owned(),
        workers: 2,
        pin: true,
        ..Config::default()
    };
    let ([within_node_ns, call_ns], network_origin) = match registry.check(&two_ranks) {
        Ok(checked) if crate::granted_cores() > 1 => {
            (Launched::open(&checked)?.time_messages()?, "measured between two ranks")
        }
        _ => (
            [assumed.network.within_node_ns, assumed.network.call_ns],
            "assumed: measuring needs MPI and two cores",
        ),
    };
    if within_node_ns > SLOWEST_CREDIBLE_MESSAGE_NS {
        let cause = "took so long that the two ranks must have shared a core; stop other programs and try again";
        return Err(Error::Failed(format!("a message ({within_node_ns:.0} ns) {cause}")));
    }
    let (costs, error) = work::fit()?;

    let plyscale_sim::Topology { sockets, cores_per_socket, l1_kib, l2_kib, l3_kib, cores_per_l3 } =
        shape;
    let mut text = format!(
        "# Written by `plyscale calibrate`.

# All {shape_origin}.
[topology]
sockets = {sockets}
cores_per_socket = {cores_per_socket}
l1_kib = {l1_kib}
l2_kib = {l2_kib}
l3_kib = {l3_kib}
cores_per_l3 = {cores_per_l3}

# Measured as the extra time of a chain of table probes, unless marked.
[memory_ns]
l2_hit = {l2_hit:.1}
l3_hit = {l3_hit:.1}
same_socket = {same_socket:.1}
other_socket = {other_socket:.1} # assumed to stand to same_socket as in the bridges2 profile

[network]
within_node_ns = {within_node_ns:.0} # {network_origin}
call_ns = {call_ns:.0} # {network_origin}
between_nodes_ns = {between_nodes_ns} # assumed
gigabytes_per_second = {gigabytes_per_second} # assumed
split_ns = {split_ns} # assumed

# Measured: fitted to timed serial searches on one core, with the table in cache.
[work_ns]
"
    );
    for ((_, name), cost) in Work::ALL.iter().zip(costs) {
        writeln!(text, "{name} = {cost:.2}").expect("a string takes any text");
    }
    Profile::parse("the calibrated profile", &text).map_err(Error::Failed)?;
    Ok((text, error))
}
