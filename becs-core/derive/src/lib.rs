//! `#[derive(Fields)]`. Use it through `becs-core`, which documents it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DataEnum, DataStruct, DeriveInput, Error, Expr, ExprLit, Lit, Member, parse_macro_input,
};

/// Exposes a type's members to data files.
#[proc_macro_derive(Fields, attributes(fields))]
pub fn derive_fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

/// For core's own structs: each member's documentation as `MEMBER_DOCS`, for the schema of scenes.
#[doc(hidden)]
#[proc_macro_derive(MemberDocs)]
pub fn derive_member_docs(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let DeriveInput { ident, data, .. } = parse_macro_input!(input);
    let Data::Struct(data) = data else {
        return Error::new_spanned(ident, "only a struct has members").into_compile_error().into();
    };
    let docs = data.fields.iter().map(|field| documentation(&field.attrs));
    quote!(impl #ident { pub(crate) const MEMBER_DOCS: &[&str] = &[#(#docs),*]; }).into()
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
        Data::Struct(data) => members(data)?,
        Data::Enum(data) => variants(data, snake_case_requested(&input.attrs)),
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

fn members(data: &DataStruct) -> Result<TokenStream, Error> {
    let mut body = TokenStream::new();
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        if skipped(&field.attrs)? {
            continue;
        }
        let suffix = match &member {
            Member::Named(name) => format!(".{}", name.unraw()),
            Member::Unnamed(_) if data.fields.len() == 1 => String::new(),
            Member::Unnamed(position) => format!(".{}", position.index),
        };
        let ty = &field.ty;
        body.extend(quote! {
            (&::becs_core::__derive::Member::<#ty>(::core::marker::PhantomData)).describe(
                &::std::format!("{}{}", path, #suffix),
                offset + ::core::mem::offset_of!(Self, #member),
                out,
            );
        });
    }
    Ok(body)
}

/// An enum without data that fits in a byte is one field; any other exposes nothing.
fn variants(data: &DataEnum, snake_case: bool) -> TokenStream {
    if !data.variants.iter().all(|variant| matches!(variant.fields, syn::Fields::Unit)) {
        return TokenStream::new();
    }
    let variants = data.variants.iter().map(|variant| {
        let ident = &variant.ident;
        let name =
            if snake_case { to_snake_case(&ident.unraw().to_string()) } else { ident.unraw().to_string() };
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

/// Follows serde, so that a variant is spelt the same way in a component and in a field's value.
fn snake_case_requested(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists
        .filter(|list| list.path.is_ident("serde"))
        .any(|list| list.tokens.to_string().contains("\"snake_case\""))
}

fn to_snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (index, letter) in name.char_indices() {
        if index > 0 && letter.is_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
