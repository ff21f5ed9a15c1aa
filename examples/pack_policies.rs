//! Prints a site's policies in the form that the browser gets, for the workbench.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> anyhow::Result<()> {
    use clusterdocs::{engine::policy::Policy, site::Project};
    let project = Project::open(std::env::args().nth(1).unwrap_or_default().as_ref(), None)?;
    let policies: Vec<Policy> = project
        .policies
        .into_iter()
        .map(|loaded| loaded.policy)
        .collect();
    Ok(std::io::Write::write_all(
        &mut std::io::stdout(),
        &Policy::pack(&policies),
    )?)
}

#[cfg(target_arch = "wasm32")]
fn main() {}
