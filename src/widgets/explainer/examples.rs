//! Pastes to try.

pub struct Example {
    pub title: &'static str,
    pub paste: &'static str,
}

pub const EXAMPLES: &[Example] = &[
    Example {
        title: "A pending reason",
        paste: "(ReqNodeNotAvail, Reserved for maintenance)",
    },
    Example {
        title: "An error",
        paste: "sbatch: error: Memory specification can not be satisfied",
    },
    Example {
        title: "Finished jobs",
        paste: "\
            JobID|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS\n\
            101|COMPLETED|00:42:10|12:00:00|01:20:00|16|64G|\n\
            101.batch|COMPLETED|00:42:10||01:20:00|16||5200M\n\
            102|TIMEOUT|01:00:20|01:00:00|03:55:00|4|8G|\n\
            102.batch|CANCELLED|01:00:20||03:55:00|4||6100M",
    },
];
