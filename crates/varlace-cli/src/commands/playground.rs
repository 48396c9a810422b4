use std::io;

use varlace::eval::Draws;

use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::playground::{self, Scene};

pub(super) fn serve(global: &Global, sample: bool, port: Option<u16>) -> Outcome {
    let folder = match (!sample).then(|| global.project()) {
        None => None,
        Some(Err(Failure::Project(error)))
            if error.0.iter().all(|fault| fault.code == "no_project") =>
        {
            None
        }
        Some(project) => {
            let project = project?;
            // A misspelt `-e` is best told here.
            global.load(&project)?;
            Some(project.root().to_owned())
        }
    };
    let scene = Scene {
        folder,
        environment: global.environment().to_owned(),
        has_local_values: !global.no_local,
        commit: global.commit.clone(),
        seed: u64::from_le_bytes(Draws::from_os().map_err(io::Error::other)?.bytes()),
    };
    Ok(playground::serve(scene, port.unwrap_or(0))?)
}
