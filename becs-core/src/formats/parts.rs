//! Maps that come with a crate's functions.

use super::Format;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::behavior::registry::Registry;
use crate::behavior::types::refusal;
use crate::model::scene::Scene;

impl Registry {
    /// Adds the maps of a RON scene as parts, which any node of any scene can `include`.
    ///
    /// A part is checked where it is included, so it may rely on the nodes, targets and overrides there. A
    /// scene's own map of the same name wins. Errors give `file_name`.
    pub fn add_parts(&mut self, file_name: &str, ron: &str) -> Result<(), Error> {
        let mut scene = Scene::parse(file_name, ron, Format::Ron, &Limits::default())?;
        let maps = std::mem::take(&mut scene.maps);
        if scene != Scene::default() {
            return Err(refusal(file_name, "a file of parts has only `maps`"));
        }
        self.insert_parts(maps)
    }
}
