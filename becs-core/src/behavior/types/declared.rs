//! The components, resources and events that scenes declare.

use std::any::TypeId;
use std::cmp::Reverse;
use std::sync::Arc;

use super::{Codec, EventType, Metadata, Owner, Types};
use crate::base::digest::{Checksum, Digest};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::text::Notation;
#[cfg(feature = "formats")]
use crate::data::Table;
use crate::data::{Data, Kind, Name};
use crate::expression::Type;
use crate::storage::AnySlice;
use crate::storage::{Datum, FieldLayout, Payload, Repr, SlotType};

/// A member's default, or a constant.
#[derive(Clone, Copy)]
pub(crate) struct TypedValue {
    pub value: Datum,
    pub ty: Type,
    pub is_double: bool,
}

pub(crate) struct DeclaredType {
    pub slot: &'static SlotType,
    /// A type that is one value has one, with the empty name.
    pub members: Vec<DeclaredMember>,
    pub default: Vec<u64>,
    colors: Option<ColorNames>,
}

pub(crate) struct DeclaredMember {
    pub name: Symbol,
    pub ty: Type,
    pub layout: FieldLayout,
}

pub(crate) type ColorNames = fn(&str) -> Option<glam::Vec4>;

/// A declaration whose defaults have been read.
pub(crate) type Members = Vec<(Symbol, TypedValue)>;

impl TypedValue {
    fn repr(self) -> Repr {
        match self.ty {
            Type::Number if self.is_double => Repr::F64,
            Type::Number => Repr::F32,
            Type::Integer => Repr::Int { bytes: 8, signed: true },
            Type::Bool => Repr::Flag,
            Type::Vector(lanes) => Repr::Vector(lanes),
            Type::Name => Repr::SymbolIndex,
            Type::Entity => Repr::EntityBits,
        }
    }
}

impl DeclaredType {
    fn fields(&self, name: &str) -> Vec<(String, FieldLayout)> {
        let mut fields = Vec::new();
        for DeclaredMember { name: member, ty, layout } in &self.members {
            let path = if *member == "" { name.to_owned() } else { format!("{name}.{member}") };
            let lanes = "xyzw".chars().take(if let Type::Vector(lanes) = ty { (*lanes).into() } else { 0 });
            let offsets = layout.bytes().step_by(size_of::<f32>());
            fields.push((path.clone(), layout.clone()));
            fields.extend(lanes.zip(offsets).map(|(lane, at)| {
                (format!("{path}.{lane}"), FieldLayout::in_slot(self.slot, at, Repr::F32))
            }));
        }
        fields
    }

    pub fn id(&self) -> TypeId {
        self.slot.stored.id()
    }

    #[inline]
    pub fn row<'a>(&self, column: AnySlice<'a>, row: usize) -> &'a [u64] {
        self.slot.rows(column).nth(row).expect("the row is in the column")
    }

    fn only(&self) -> Option<&DeclaredMember> {
        self.members.first().filter(|member| member.name == "")
    }

    /// Whether its values mean the same as another's.
    pub fn is_like(&self, other: &Self) -> bool {
        let form = |member: &DeclaredMember| (member.name, member.ty, member.layout.bytes());
        self.id() == other.id() && self.members.iter().map(form).eq(other.members.iter().map(form))
    }

    pub fn values<'a>(&'a self, words: &'a [u64]) -> impl Iterator<Item = Datum> + 'a {
        self.members.iter().map(|member| member.layout.read_words(words))
    }

    /// The words of a payload of this type.
    pub fn words_of(&self, payload: &Payload) -> Option<Vec<u64>> {
        let mut words = self.default.clone();
        for DeclaredMember { layout, .. } in &self.members {
            layout.write_words(&mut words, payload.read(layout)?);
        }
        Some(words)
    }

    pub fn digest(&self, words: &[u64]) -> u64 {
        self.values(words).fold(Digest::default(), |mut digest, value| *digest.value(&value)).finish()
    }

    pub fn checksum(&self, words: &[u64]) -> u64 {
        self.values(words).fold(Checksum::default(), |mut sum, value| *sum.value(&value)).finish()
    }

    pub fn write(&self, words: &[u64]) -> Data {
        let written = |member: &DeclaredMember| member.ty.written(member.layout.read_words(words));
        self.only().map_or_else(
            || {
                let members =
                    self.members.iter().map(|member| (member.name.as_str().into(), written(member)));
                let record = Data::from(Kind::Record(members.collect()));
                Data { span: record.span.written_as(Notation::Parentheses), ..record }
            },
            written,
        )
    }

    #[cfg(feature = "formats")]
    pub fn defaults(&self) -> Table<Data> {
        if let Kind::Record(members) = self.write(&self.default).kind {
            Table(members)
        } else {
            Table::default()
        }
    }

    pub fn without_unknown(&self, written: &Data) -> Data {
        let mut known = written.clone();
        if let (Kind::Record(given), None) = (&mut known.kind, self.only()) {
            given.retain(|(key, _)| self.members.iter().any(|member| member.name == key.as_str()));
        }
        known
    }

    /// What is left out has its default. For an event, a value without a key is its first member's.
    pub fn parse(&self, data: &Data, is_event: bool) -> Result<Vec<u64>, Error> {
        let mut words = self.default.clone();
        let mut give = |member: &DeclaredMember, value: &Data| {
            self.parse_member(member, value).map(|value| member.layout.write_words(&mut words, value))
        };
        match (&data.kind, self.members.first()) {
            _ if data.is_empty() => {}
            (_, Some(only)) if only.name == "" => give(only, data)?,
            (Kind::Record(given), _) => {
                for (key, value) in given {
                    let names = self.members.iter().map(|member| member.name.as_str());
                    let member = self.members.iter().find(|member| member.name == key.as_str());
                    give(member.ok_or_else(|| Error::unknown("key", key, names).at(&key.span))?, value)?;
                }
            }
            (_, Some(first)) if is_event => give(first, data)?,
            _ => return Err(Error::new("expected members, such as `(level: 2)`").at(&data.span)),
        }
        Ok(words)
    }

    fn parse_member(&self, member: &DeclaredMember, data: &Data) -> Result<Datum, Error> {
        let color = |name: &str| {
            color_named(self.colors, name).map(Datum::Vector).map_err(|error| error.at(&data.span))
        };
        Ok(match (member.ty, &data.kind, data.tag()) {
            // A value may be written as its default is.
            (_, _, Some((tag, inner))) if ["int", "double", "color", "entity"].contains(&tag.as_str()) => {
                return self.parse_member(member, inner);
            }
            (Type::Number, ..) if member.layout.is_double() => data.parse::<f64>()?.into(),
            (Type::Number, ..) => data.parse::<f32>()?.into(),
            (Type::Integer, ..) => data.parse::<i64>()?.into(),
            (Type::Bool, ..) => data.parse::<bool>()?.into(),
            (Type::Name, ..) => data.parse::<Symbol>()?.into(),
            (Type::Entity, ..) => data.parse::<Option<hecs::Entity>>()?.into(),
            (Type::Vector(2), ..) => data.parse::<glam::Vec2>()?.into(),
            (Type::Vector(3), ..) => data.parse::<glam::Vec3>()?.into(),
            (Type::Vector(_), Kind::Text(name), _) => color(name)?,
            (Type::Vector(_), ..) => data.parse::<glam::Vec4>()?.into(),
        })
    }
}

pub(crate) fn color_named(colors: Option<ColorNames>, name: &str) -> Result<[f32; 4], Error> {
    let unknown = || Error::new(format!("`{}` is not a color", crate::base::text::shortened(name)));
    colors.and_then(|colors| colors(name)).map(Into::into).ok_or_else(unknown)
}

impl Types {
    /// The component or the resource of this name, if a scene has declared it.
    pub(crate) fn declared(&self, name: Symbol) -> Option<&Arc<DeclaredType>> {
        self.metadata(self.owner(name)?)?.declared.as_ref()
    }

    fn metadata(&self, owner: Owner) -> Option<&Metadata> {
        match owner {
            Owner::Component(id) => self.component(id).meta.as_ref(),
            Owner::Resource(id) => self.resource(id).meta.as_ref(),
        }
    }

    pub(crate) fn declared_components(&self) -> impl Iterator<Item = (Symbol, &Arc<DeclaredType>)> {
        self.components.iter().filter_map(|component| component.meta.as_ref()?.as_declared())
    }

    pub(crate) fn declared_resources(&self) -> impl Iterator<Item = (Symbol, &Arc<DeclaredType>)> {
        self.resources.iter().filter_map(|resource| resource.meta.as_ref()?.as_declared())
    }

    pub(crate) fn declare_component(&mut self, name: &Name, members: Members) -> Result<(), Error> {
        let declared =
            self.lay_out("components", members, usize::MAX, |id| self.component_id(id).is_some())?;
        let (id, meta) = (
            self.mention_stored(&declared.slot.stored, "a declared component"),
            self.declared_metadata(name, &declared)?,
        );
        let (remove, codec) = (declared.slot.remove, Codec::Declared(declared.clone()));
        self.name_component(id, meta, remove, Some(codec), &|name| declared.fields(name)).map(drop)
    }

    pub(crate) fn declare_resource(&mut self, name: &Name, members: Members) -> Result<(), Error> {
        let declared = self.lay_out("resources", members, usize::MAX, |id| {
            self.resources.iter().any(|known| known.type_id == id)
        })?;
        let (id, meta) = (
            self.mention_resource_type(declared.id(), "a declared resource"),
            self.declared_metadata(name, &declared)?,
        );
        self.name_resource(id, meta, Codec::Declared(declared.clone()), &|name| declared.fields(name))
            .map(drop)
    }

    pub(crate) fn declare_event(&mut self, name: &Name, members: Members) -> Result<(), Error> {
        let declared =
            self.lay_out("events", members, Payload::SIZE, |id| self.event_of_type(id).is_some())?;
        if self.event_named(name).is_some_and(|event| event.meta.full_name == name.as_str()) {
            return Err(Error::new("there is already an event of that name"));
        }
        let meta = Metadata::declared(name, &declared)?;
        self.add_event(meta, Codec::Declared(declared.clone()), &|name| declared.fields(name)).map(drop)
    }

    fn declared_metadata(&self, name: &Name, declared: &Arc<DeclaredType>) -> Result<Metadata, Error> {
        let holder = self.owners.find(name).and_then(|owner| self.metadata(owner));
        if holder.is_some_and(|meta| meta.full_name == name.as_str())
            || ["target", "event", "self", "sender"].contains(&name.as_str())
        {
            return Err(Error::new("that name is taken"));
        }
        Metadata::declared(name, declared)
    }

    /// Puts members in the smallest free slot that has room for them.
    fn lay_out(
        &self,
        kind: &str,
        members: Members,
        most: usize,
        is_taken: impl Fn(TypeId) -> bool,
    ) -> Result<Arc<DeclaredType>, Error> {
        // The widest first, so that each is aligned with no padding.
        let mut order = Vec::from_iter(0..members.len());
        order.sort_by_key(|&at| Reverse(members[at].1.repr().size().trailing_zeros().min(3)));
        let (mut offsets, mut size) = (vec![0; members.len()], 0);
        for at in order {
            (offsets[at], size) = (size, size + members[at].1.repr().size());
        }
        let most = most.min(SlotType::all().last().map_or(0, |largest| largest.stored.size()));
        if size > most {
            return Err(Error::new(format!("its members take {size} bytes, and there is room for {most}")));
        }
        let large_enough = SlotType::all().iter().filter(|slot| slot.stored.size() >= size);
        let full = || {
            Error::new(format!(
                "there is room for {} {kind} of {size} bytes or more",
                large_enough.clone().count()
            ))
        };
        let slot = large_enough.clone().find(|slot| !is_taken(slot.stored.id())).ok_or_else(full)?;

        let mut default = vec![0; slot.width()];
        let member = |((name, given), offset): ((Symbol, TypedValue), usize)| {
            let layout = FieldLayout::in_slot(slot, offset, given.repr());
            layout.write_words(&mut default, given.value);
            DeclaredMember { name, ty: given.ty, layout }
        };
        let members = members.into_iter().zip(offsets).map(member).collect();
        Ok(Arc::new(DeclaredType { slot, members, default, colors: self.colors }))
    }
}

impl EventType {
    /// The member that a payload without a key gives.
    pub fn first_key(&self) -> Option<&'static str> {
        match &self.codec {
            Codec::Rust(rust) => rust.value_type.keys().first().copied(),
            Codec::Declared(declared) => declared.members.first().map(|member| member.name.as_str()),
        }
    }
}
