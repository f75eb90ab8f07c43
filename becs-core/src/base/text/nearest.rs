//! Guessing which name was meant.

use super::LONGEST_NAME;

/// The valid name that `name` is most likely a slip for. Ties go to the first.
pub(crate) fn nearest(name: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let length = name.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let tolerance = (length / 3).max(1);
    let distance = |candidate: &str| {
        if candidate.len() > 4 * LONGEST_NAME {
            return None;
        }
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let abbreviated = length.min(candidate.len()) >= 3
            && (candidate.starts_with(&name) || name.starts_with(&candidate));
        // Replacing the only letter of a name is no slip.
        (edits <= tolerance && edits < length || abbreviated).then_some(edits)
    };
    let near = valid.into_iter().filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    near.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate.as_ref().to_owned())
}
