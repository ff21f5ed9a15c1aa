//! The native tests, as one binary. tests/data/README.md says where the expected values come from.
#![cfg(not(target_arch = "wasm32"))]

mod advice;
mod aftermath;
mod architecture;
mod associations;
mod centres;
mod cost;
mod export;
mod export_private;
mod export_round_trip;
mod fairshare;
mod findings;
mod fixes;
mod ignorance;
mod import;
mod import_accounts;
mod import_hardware;
mod import_preemption;
mod import_settings;
mod keeping;
mod links;
mod markdown;
mod migration;
mod options;
mod oracle;
mod pastes;
mod plugin;
mod preview;
mod privacy;
mod properties;
mod restart;
mod routing;
mod site;
mod site_rules;
mod support;
mod terminal;
