use std::io;

use varlace::eval::Draws;

use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::playground::{self, Scene};

pub(super) fn serve(global: &Global, sample: bool, port: Option<u16>) -> Outcome {
    let seed = u64::from_le_bytes(Draws::from_os().map_err(io::Error::other)?.bytes());
    let mut scene = Scene { project: None, commit: global.commit.clone(), notes: Vec::new(), seed };
    match (!sample).then(|| global.project()) {
        None => {}
        Some(Err(Failure::Project(error)))
            if error.0.iter().all(|fault| fault.code == "no_project") => {}
        Some(project) => {
            let project = project?;
            let loaded = global.load(&project)?;
            scene.project =
                Some((project.engine().dialect().clone(), loaded.environment().clone()));
            (scene.commit, scene.notes) = (global.commit(project.root()), loaded.notes());
        }
    }
    Ok(playground::serve(scene, port.unwrap_or(0))?)
}
