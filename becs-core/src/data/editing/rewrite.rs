//! Carrying the differences between two values to the text of the first.

use std::collections::HashMap;

use super::layout::{Brackets, Piece, indentation, line_before, reindented};
use super::outline::{TextItem, TextValue};
use crate::data::{Data, Kind, Name, Syntax, write};

/// The text for `new` in the place of `written`, which is that of `old`.
pub fn rewritten(text: &str, syntax: Syntax, written: &TextValue, old: &Data, new: &Data) -> String {
    let (mut movable, mut in_new) = (HashMap::new(), HashMap::<_, usize>::new());
    list_items(new, &mut |item| *in_new.entry(identity(item)).or_default() += 1);
    written_items(written, old, &mut |list, place, item| {
        movable.entry(identity(item)).and_modify(|twice| *twice = None).or_insert(Some((list, place, item)));
    });
    let movable = movable.into_iter().filter_map(|(name, item)| Some((name, item?)));
    let movable = movable.filter(|(name, _)| in_new.get(name) == Some(&1)).collect();
    Rewriter { text, syntax, movable }.value(written, old, new)
}

struct Rewriter<'a> {
    text: &'a str,
    syntax: Syntax,
    /// The records in lists that occur once in the old value and once in the new, each with its list and its place there. If one
    /// turns up elsewhere, it has moved, and takes its text along.
    movable: HashMap<String, (&'a TextValue, usize, &'a Data)>,
}

impl<'a> Rewriter<'a> {
    fn value(&self, written: &TextValue, old: &Data, new: &Data) -> String {
        if old == new {
            return self.text[written.range.clone()].to_owned();
        }
        let changed = match (&old.kind, &new.kind, &written.items[..]) {
            (Kind::Record(old), Kind::Record(new), _) if written.is_record() => {
                Some(self.record(written, old, new))
            }
            (Kind::List(old), Kind::List(new), _)
                if is_list_for(written, old)
                    && (old.len() == new.len()
                        || written.bracket.is_some_and(|bracket| bracket.0 == '[')) =>
            {
                Some(self.list(written, old, new))
            }
            (Kind::Tagged(tag, old), Kind::Tagged(new_tag, new), items) if tag == new_tag => {
                match (items, &old.kind, &new.kind) {
                    // JSON's spelling of a call.
                    ([only], ..) if written.tag.is_none() && only.key.as_ref() == Some(tag) => {
                        Some(self.within(written, &only.value, old, new))
                    }
                    _ if written.tag.as_ref() != Some(tag) => None,
                    (_, Kind::Record(old), Kind::Record(new)) if written.is_record() => {
                        Some(self.record(written, old, new))
                    }
                    ([only], _, kind) if only.key.is_none() && !matches!(kind, Kind::Record(_)) => {
                        Some(self.within(written, &only.value, old, new))
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        changed.unwrap_or_else(|| self.fresh(line_before(self.text, written.range.start), new))
    }

    /// `outer` with one of its parts changed.
    fn within(&self, outer: &TextValue, part: &TextValue, old: &Data, new: &Data) -> String {
        let (before, after) =
            (&self.text[outer.range.start..part.range.start], &self.text[part.range.end..outer.range.end]);
        format!("{before}{}{after}", self.value(part, old, new))
    }

    /// An item's key and value.
    fn item(&self, item: &TextItem, old: Option<&Data>, new: &Data) -> String {
        let (value, end) = (&item.value.range, item.comma.unwrap_or(item.value.range.end));
        let fresh = || self.fresh(line_before(self.text, value.start), new);
        let changed = old.map_or_else(fresh, |old| self.value(&item.value, old, new));
        format!("{}{changed}{}", &self.text[item.start..value.start], &self.text[value.end..end])
    }

    fn record(&self, written: &TextValue, old: &[(Name, Data)], new: &[(Name, Data)]) -> String {
        let (brackets, bracket) =
            (Brackets::of(self.text, written), written.bracket.map_or('(', |bracket| bracket.0));
        let is_added = |key: &str| member(old, key).is_none() && written.member(key).is_none();
        let (mut pieces, mut left) = (Vec::<(&str, Piece)>::new(), String::new());
        for (item, mut piece) in written.items.iter().zip(brackets.pieces.iter().cloned()) {
            let mut key = item.key.as_deref().unwrap_or_default();
            piece.above.insert_str(0, &std::mem::take(&mut left));
            match (member(old, key), member(new, key)) {
                (old, Some(new)) => piece.body = self.item(item, old, new),
                (None, None) => {}
                (Some(old), None) => {
                    let is_free = |key: &str| is_added(key) && pieces.iter().all(|piece| piece.0 != key);
                    let Some((renamed, _)) = new.iter().find(|(key, value)| value == old && is_free(key))
                    else {
                        left = piece.above;
                        continue;
                    };
                    piece.body.replace_range(
                        ..item.value.range.start - item.start,
                        &write::key(renamed, bracket, self.syntax),
                    );
                    key = renamed;
                }
            }
            pieces.push((key, piece));
        }
        for (place, (key, value)) in
            new.iter().enumerate().filter(|(_, (key, value))| member(old, key) != Some(value))
        {
            let position = |(key, _): &(Name, Data)| pieces.iter().position(|piece| piece.0 == key.as_str());
            if position(&new[place]).is_none() {
                let after_earlier = new[..place].iter().rev().find_map(position).map(|earlier| earlier + 1);
                let place =
                    after_earlier.or_else(|| new[place..].iter().find_map(position)).unwrap_or(pieces.len());
                let lead = write::key(key, bracket, self.syntax);
                let body =
                    self.fresh(&format!("{}{lead}", brackets.indent), &only_changes(member(old, key), value));
                pieces.insert(place, (key, Piece { body: lead + &body, ..Piece::default() }));
            }
        }
        brackets.around(&Vec::from_iter(pieces.into_iter().map(|piece| piece.1)), &left)
    }

    fn list(&self, written: &TextValue, old: &[Data], new: &[Data]) -> String {
        let (brackets, sources) = (Brackets::of(self.text, written), self.pair(old, new));
        let mut pieces =
            Vec::from_iter(new.iter().zip(&sources).map(|(value, &source)| {
                match source {
                    Some(at) => Piece {
                        body: self.item(&written.items[at], Some(&old[at]), value),
                        ..brackets.pieces[at].clone()
                    },
                    None => Piece {
                        body: self
                            .moved(value, &brackets.indent)
                            .unwrap_or_else(|| self.fresh(&brackets.indent, value)),
                        ..Piece::default()
                    },
                }
            }));
        // The comments above an item that is deleted may be about those that follow.
        let mut left = String::new();
        for gone in
            (0..old.len()).rev().filter(|&at| !sources.contains(&Some(at)) && !self.is_movable(&old[at]))
        {
            let next = sources.iter().position(|&source| source > Some(gone));
            next.map_or(&mut left, |next| &mut pieces[next].above)
                .insert_str(0, &brackets.pieces[gone].above);
        }
        brackets.around(&pieces, &left)
    }

    /// For each new item, the old one that it has come from.
    fn pair(&self, old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
        let is_edit = |one: &Data, other: &Data| !self.is_movable(one) && !self.is_movable(other);
        let tests: [&dyn Fn(usize, usize) -> bool; 4] = [
            &|from, to| from == to && old[from] == new[to],
            &|from, to| old[from] == new[to],
            &|from, to| name(&old[from]).is_some() && name(&old[from]) == name(&new[to]),
            &|from, to| from == to && old.len() == new.len() && is_edit(&old[from], &new[to]),
        ];
        let (mut sources, mut free) = (vec![None; new.len()], Vec::from_iter(0..old.len()));
        for test in tests {
            for (to, source) in sources.iter_mut().enumerate().filter(|(_, source)| source.is_none()) {
                *source = free.iter().position(|&from| test(from, to)).map(|place| free.remove(place));
            }
        }
        for (new, source) in new.iter().zip(&mut sources).filter(|(_, source)| source.is_none()) {
            let scores =
                free.iter().map(|&from| if is_edit(&old[from], new) { likeness(&old[from], new) } else { 0 });
            let best =
                scores.enumerate().rev().filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score);
            *source = best.map(|(place, _)| free.remove(place));
        }
        sources
    }

    fn is_movable(&self, item: &Data) -> bool {
        matches!(item.kind, Kind::Record(_)) && self.movable.contains_key(&identity(item))
    }

    /// The text of an item that was elsewhere, after its comments.
    fn moved(&self, item: &Data, indent: &str) -> Option<String> {
        let &(list, place, old) = self.movable.get(&identity(item)).filter(|_| self.is_movable(item))?;
        let (Piece { above, beside, .. }, written) =
            (Brackets::of(self.text, list).pieces.swap_remove(place), &list.items[place]);
        let from = indentation(line_before(self.text, written.start));
        let beside =
            if beside.trim().is_empty() { String::new() } else { format!("{}\n{from}", beside.trim()) };
        Some(reindented(&format!("{above}{beside}{}", self.value(&written.value, old, item)), from, indent))
    }

    /// A value that has no text yet, to follow `line`. The items that have moved into it keep theirs.
    fn fresh(&self, line: &str, value: &Data) -> String {
        let (mut value, mut moved) = (value.clone(), Vec::new());
        self.take_moved(&mut value, &mut moved);
        let mut out = write::continuing(line, &value, self.syntax);
        for (number, item) in moved.iter().enumerate() {
            let mark = write::indented(&placeholder(number), self.syntax);
            if let Some(at) = out.find(&mark) {
                let indent = indentation(if out[..at].contains('\n') { line_before(&out, at) } else { line })
                    .to_owned();
                out.replace_range(at..at + mark.len(), &self.moved(item, &indent).unwrap_or_default());
            }
        }
        out
    }

    fn take_moved(&self, value: &mut Data, moved: &mut Vec<Data>) {
        match &mut value.kind {
            Kind::List(items) => {
                for item in items {
                    match self.is_movable(item) {
                        true => moved.push(std::mem::replace(item, placeholder(moved.len()))),
                        false => self.take_moved(item, moved),
                    }
                }
            }
            Kind::Record(members) => {
                members.iter_mut().for_each(|(_, member)| self.take_moved(member, moved))
            }
            _ => {}
        }
    }
}

/// It is too long for a line, so that each moved item gets lines of its own.
fn placeholder(number: usize) -> Data {
    Kind::Text(format!("\0{number:>200}")).into()
}

fn member<'d>(members: &'d [(Name, Data)], key: &str) -> Option<&'d Data> {
    members.iter().find(|(other, _)| other.as_str() == key).map(|(_, value)| value)
}

fn name(item: &Data) -> Option<&Data> {
    if let Kind::Record(members) = &item.kind { member(members, "name") } else { None }
}

fn identity(item: &Data) -> String {
    name(item).unwrap_or(item).to_string()
}

/// How much speaks for one being the other after an edit.
fn likeness(one: &Data, other: &Data) -> usize {
    match (&one.kind, &other.kind) {
        (Kind::Tagged(one, _), Kind::Tagged(other, _)) => usize::from(one == other),
        (Kind::Record(one), Kind::Record(other)) => {
            one.iter().filter(|member| other.contains(member)).count()
        }
        _ => 0,
    }
}

/// What was not written was filled in when the text was read, as a collider is from a mesh, and will be again.
fn only_changes(old: Option<&Data>, new: &Data) -> Data {
    let mut changes = new.clone();
    if let (Some(Kind::Record(old)), Kind::Record(members)) = (old.map(|old| &old.kind), &mut changes.kind) {
        members.retain(|(key, value)| member(old, key) != Some(value));
        members.iter_mut().for_each(|(key, value)| *value = only_changes(member(old, key), value));
    }
    changes
}

fn is_list_for(written: &TextValue, items: &[Data]) -> bool {
    written.bracket.is_some()
        && written.tag.is_none()
        && written.items.len() == items.len()
        && written.items.iter().all(|item| item.key.is_none())
}

/// Visits the records in a value's lists, but for those in calls.
fn list_items(value: &Data, visit: &mut impl FnMut(&Data)) {
    match &value.kind {
        Kind::List(items) => {
            items.iter().filter(|item| matches!(item.kind, Kind::Record(_))).for_each(|item| {
                visit(item);
                list_items(item, visit);
            })
        }
        Kind::Record(members) => members.iter().for_each(|(_, member)| list_items(member, visit)),
        _ => {}
    }
}

/// The same, each with its list's text and its place there.
fn written_items<'a>(
    written: &'a TextValue,
    value: &'a Data,
    visit: &mut impl FnMut(&'a TextValue, usize, &'a Data),
) {
    match &value.kind {
        Kind::List(items) if is_list_for(written, items) => {
            for (place, item) in
                items.iter().enumerate().filter(|(_, item)| matches!(item.kind, Kind::Record(_)))
            {
                visit(written, place, item);
                written_items(&written.items[place].value, item, visit);
            }
        }
        Kind::Record(members) => {
            let pairs =
                members.iter().filter_map(|(key, member)| Some((&written.member(key)?.value, member)));
            pairs.for_each(|(written, member)| written_items(written, member, visit));
        }
        _ => {}
    }
}
