//! Reads `scontrol show job`, on many lines or on one.

use super::Reader;
use super::record::{Record, field};
use crate::engine::table::filled_lines;

impl Reader<'_> {
    pub(super) fn read_scontrol(&mut self, text: &str) {
        let mut records: Vec<Record> = Vec::new();
        let mut is_in_record = false;
        for line in filled_lines(text) {
            let words = line.text.trim_start_matches(['>', ' ']).split_whitespace();
            let first_key = words.clone().next().and_then(field).map(|(key, _)| key);
            let is = |name: &str| first_key.is_some_and(|key| key.eq_ignore_ascii_case(name));
            if is("JobId") || (is("JobState") && !is_in_record) {
                records.push(Record::default());
                is_in_record = true;
            }
            is_in_record &= first_key.is_some();
            if let Some(record) = records.last_mut().filter(|_| is_in_record) {
                record.0.extend(words.filter_map(field));
                self.taken.insert(line.number);
            }
        }
        records.retain(|record| !record.get("JobState").is_empty());
        for record in &records {
            self.add_held_against_policy(&record.listed(), record);
        }
    }
}
