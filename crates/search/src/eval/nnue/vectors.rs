//! Choosing vector instructions at run time, so that one binary suits every processor.

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(Width);

#[derive(Clone, Copy, Debug)]
enum Width {
    /// What the build's target promises: SSE2 on x86-64 and NEON on AArch64.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// Narrowest first.
    pub fn available() -> impl Iterator<Item = Vectors> {
        let widths = [
            (Width::Baseline, true),
            #[cfg(target_arch = "x86_64")]
            (Width::Avx2, is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")),
            #[cfg(target_arch = "x86_64")]
            (
                Width::Avx512,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("popcnt"),
            ),
        ];
        widths.into_iter().filter(|&(_, present)| present).map(|(width, _)| Vectors(width))
    }

    pub fn widest() -> Vectors {
        Self::available().last().unwrap_or(Vectors(Width::Baseline))
    }

    /// Runs a copy of `job` compiled for these instructions. Only what is inlined into it gains, so
    /// mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, job: impl FnOnce() -> T) -> T {
        match self.0 {
            Width::Baseline => job(),
            // SAFETY: only `available` makes this value, after detecting the instructions.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { with_avx2(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { with_avx512(job) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn with_avx2<T>(job: impl FnOnce() -> T) -> T {
    job()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,popcnt")]
fn with_avx512<T>(job: impl FnOnce() -> T) -> T {
    job()
}
