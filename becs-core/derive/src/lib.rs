//! `#[derive(Fields)]` and `#[derive(MemberDocs)]`. Use them through `becs-core`, which documents them.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use serde_derive_internals::ast::{self, Container};
use serde_derive_internals::name::MultiName;
use serde_derive_internals::{Ctxt, Derive};
use syn::{
    Attribute, Data, DataEnum, DataStruct, DeriveInput, Error, Expr, ExprLit, Lit, Member, parse_macro_input,
};

/// Exposes a type's members to data files.
#[proc_macro_derive(Fields, attributes(fields))]
pub fn derive_fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// Lends the doc comments of a struct's members to tools.
#[proc_macro_derive(MemberDocs)]
pub fn derive_member_docs(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let Data::Struct(data) = &input.data else {
        return Error::new_spanned(input.ident, "only a struct has members").into_compile_error().into();
    };
    let members = data
        .fields
        .iter()
        .zip(written_names(&input))
        .filter(|(field, name)| field.ident.is_some() && !name.is_skipped);
    let docs = members.map(|(field, name)| (name.text, documentation(&field.attrs)));
    let docs = docs.filter(|(_, doc)| !doc.is_empty()).map(|(name, doc)| quote!((#name, #doc)));
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    quote! {
        #[automatically_derived]
        impl #generics ::becs_core::MemberDocs for #name #arguments #bounds {
            const MEMBER_DOCS: &'static [(&'static str, &'static str)] = &[#(#docs),*];
        }
    }
    .into()
}

/// Doc comments as one line, with links as plain code.
fn documentation(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let text = lines.filter_map(|line| match &line.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    });
    text.collect::<String>().trim().replace("[`", "`").replace("`]", "`")
}

fn expand(input: &DeriveInput) -> Result<TokenStream, Error> {
    let body = match &input.data {
        Data::Struct(data) => members(data, written_names(input))?,
        Data::Enum(data) => variants(data, written_names(input)),
        Data::Union(_) => return Err(Error::new_spanned(&input.ident, "a union cannot expose fields")),
    };
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #generics ::becs_core::Fields for #name #arguments #bounds {
            #[allow(unused_variables, unused_imports)]
            fn describe(path: &str, offset: usize, out: &mut ::becs_core::__derive::Described) {
                use ::becs_core::__derive::{Exposed as _, Hidden as _};
                #body
            }
        }
    })
}

fn members(data: &DataStruct, names: Vec<WrittenName>) -> Result<TokenStream, Error> {
    let mut body = TokenStream::new();
    for ((field, member), name) in data.fields.iter().zip(data.fields.members()).zip(names) {
        if skipped(&field.attrs)? {
            continue;
        }
        let suffix = match &member {
            Member::Named(_) => format!(".{}", name.text),
            Member::Unnamed(_) if data.fields.len() == 1 => String::new(),
            Member::Unnamed(position) => format!(".{}", position.index),
        };
        let ty = &field.ty;
        body.extend(quote! {
            (&::becs_core::__derive::Member::<#ty>(::core::marker::PhantomData)).describe(
                path, #suffix,
                offset + ::core::mem::offset_of!(Self, #member),
                out,
            );
        });
    }
    Ok(body)
}

/// An enum without data that fits in a byte is one field; any other exposes nothing.
fn variants(data: &DataEnum, names: Vec<WrittenName>) -> TokenStream {
    if !data.variants.iter().all(|variant| matches!(variant.fields, syn::Fields::Unit)) {
        return TokenStream::new();
    }
    let variants = data.variants.iter().zip(names).map(|(variant, name)| {
        let (ident, name) = (&variant.ident, name.text);
        quote!((::becs_core::Symbol::new(#name), Self::#ident as u8))
    });
    quote! {
        if ::core::mem::size_of::<Self>() == 1 {
            out.push((path.into(), offset, ::becs_core::__derive::Repr::Enum(::std::vec![#(#variants),*])));
        }
    }
}

fn skipped(attributes: &[Attribute]) -> Result<bool, Error> {
    let mut skip = false;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("fields")) {
        attribute.parse_nested_meta(|meta| {
            skip = meta.path.is_ident("skip");
            if skip { Ok(()) } else { Err(meta.error("the only option is `#[fields(skip)]`")) }
        })?;
    }
    Ok(skip)
}

struct WrittenName {
    text: String,
    /// Serde does not read it.
    is_skipped: bool,
}

/// The members' or the variants' names as serde reads them, so that a file spells each in one way.
fn written_names(input: &DeriveInput) -> Vec<WrittenName> {
    let faults = Ctxt::new();
    let container = Container::from_ast(&faults, input, Derive::Deserialize, &format_ident!("__private"));
    // Serde's own derive reports these.
    let _ = faults.check();
    let written = |name: &MultiName, is_skipped| WrittenName {
        text: name.deserialize_name().value.clone(),
        is_skipped,
    };
    match container.map(|container| container.data) {
        Some(ast::Data::Struct(_, fields)) => {
            fields.iter().map(|field| written(field.attrs.name(), field.attrs.skip_deserializing())).collect()
        }
        Some(ast::Data::Enum(variants)) => variants
            .iter()
            .map(|variant| written(variant.attrs.name(), variant.attrs.skip_deserializing()))
            .collect(),
        None => Vec::new(),
    }
}
