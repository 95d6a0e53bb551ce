//! Telling an MPI launcher where the ranks go. Ranks pin their own threads, so it must bind none.

use std::path::Path;

use plyscale_results::Point;

use super::placement::nodes_for;

const SRUN: &str = "--nodes={nodes} --cpus-per-task={cores_per_rank} --distribution=block,NoPack \
                    --cpu-bind=none --input=0 --kill-on-bad-exit=1";
const OPEN_MPI: &str = "--map-by ppr:{ranks_per_node}:node --bind-to none";
/// MPICH's launcher, which MVAPICH and Intel MPI use too.
const HYDRA: &str = "-ppn {ranks_per_node}";
/// A launcher that holds one of these has been given its mapping by the user.
const OWN_MAPPING: [&str; 5] = ["{", "--map-by", "-ppn", "--npernode", "--ntasks-per-node"];

/// The command, short of `-n`, that spreads the ranks of `point` evenly over the fewest nodes.
pub fn command(
    launcher: &[String],
    mpi_library: &str,
    point: &Point,
    cores_per_node: usize,
) -> Vec<String> {
    let is_mapped = launcher.iter().any(|word| OWN_MAPPING.iter().any(|mark| word.contains(mark)));
    let program = launcher.first().and_then(|program| Path::new(program).file_stem()?.to_str());
    let mapping = match program.filter(|_| !is_mapped) {
        Some("srun") => SRUN,
        Some("mpirun" | "mpiexec") if mpi_library.contains("Open MPI") => OPEN_MPI,
        Some("mpirun" | "mpiexec") => HYDRA,
        _ => "",
    };
    let nodes = nodes_for(point, cores_per_node);
    let ranks_per_node = point.ranks.div_ceil(nodes);
    let values = [
        ("{nodes}", nodes),
        ("{ranks_per_node}", ranks_per_node),
        ("{cores_per_rank}", cores_per_node / ranks_per_node),
        ("{threads}", point.threads),
    ];
    let fill = |word: &str| {
        values
            .iter()
            .fold(word.to_owned(), |word, (name, value)| word.replace(name, &value.to_string()))
    };
    // The user's own options come last, and so win.
    let (program, options) = launcher.split_at(launcher.len().min(1));
    let words = program.iter().map(String::as_str).chain(mapping.split_whitespace());
    words.chain(options.iter().map(String::as_str)).map(fill).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_spread_evenly_and_keep_their_threads_on_one_node() {
        for (launcher, library, ranks, threads, expected) in [
            ("mpirun", "Open MPI v5", 192, 1, "mpirun --map-by ppr:96:node --bind-to none"),
            ("/opt/mpiexec.hydra", "MPICH", 5, 48, "/opt/mpiexec.hydra -ppn 2"),
            ("srun --mpi=pmix", "Open MPI v4", 4, 64, "srun --nodes=2 --cpus-per-task=64 "),
            ("ibrun -t {threads} -N{nodes}", "MPICH", 5, 48, "ibrun -t 48 -N3"),
            ("mpirun --map-by node", "Open MPI v4", 2, 1, "mpirun --map-by node"),
        ] {
            let point = Point { ranks, threads, ..Point::default() };
            let found = command(&shlex::split(launcher).unwrap(), library, &point, 128).join(" ");
            assert!(
                found == expected || (expected.ends_with(' ') && found.starts_with(expected)),
                "{found}"
            );
        }
    }
}
