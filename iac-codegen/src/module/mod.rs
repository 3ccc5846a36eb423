//! Terraform modules.

mod constraint;
mod declarations;
pub(crate) mod folder;

use std::path::{Component, Path, PathBuf};

use crate::outline::Struct;
use crate::rust::model::{SourceFile, key_value};
use crate::rust::{ALLOWED_LINTS, doc, names};
use crate::shape::{Layout, Member, Presence, Root, ShapeId, Shapes, ValueType};
use crate::{Error, Files, Result};
use declarations::{Declaration, Kind};

/// Generates a typed `Module`, with its inputs and outputs, from a module's folder.
///
/// ```no_run
/// iac_codegen::ModuleGenerator::from_folder("modules/network")?
///     .generate()?
///     .write_to("src/network")?;
/// # Ok::<(), iac_codegen::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct ModuleGenerator {
    folder: PathBuf,
    declarations: Vec<Declaration>,
    name: Option<String>,
    source: Option<String>,
    version: Option<String>,
}

impl ModuleGenerator {
    /// Reads the `.tf`, `.tofu`, `.tf.json` and `.tofu.json` files of a folder.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        Ok(Self {
            declarations: folder::read(&folder)?,
            folder,
            name: None,
            source: None,
            version: None,
        })
    }

    /// The struct's name, in any case style. By default it is the folder's.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Where the engine gets the module: a path from the project's root, or any other source.
    ///
    /// By default it is the path given to [`from_folder`](Self::from_folder), if that is relative.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.source = Some(source.into());
        self
    }

    /// The version constraint, for a module from a registry.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.version = Some(version.into());
        self
    }

    /// The module's struct, one for its outputs, and one for each object type.
    pub fn generate(&self) -> Result<Files> {
        let source = self
            .source
            .clone()
            .map_or_else(|| self.local_source(), Ok)?;
        let mut shapes = Shapes::default();
        let roots = self.roots(&mut shapes)?;
        let title = format!("The module {}.", doc::code(&source));
        let layout = self.layout(&shapes, roots, &source, &title);
        let file = SourceFile {
            origin: source,
            doc: title,
            allow: ALLOWED_LINTS.to_vec(),
            items: layout.finish(),
        };
        let mut files = Files::default();
        files.insert("mod.rs", file.print());
        Ok(files)
    }

    /// The module's struct, with that of its outputs, once it is generated as the Rust module at `path`.
    #[doc(hidden)]
    pub fn outline(&self, path: &str) -> Result<Struct> {
        let mut shapes = Shapes::default();
        let roots @ [inputs, outputs] = self.roots(&mut shapes)?;
        let nested = self.layout(&shapes, roots, "", "").paths();
        let module = path.rsplit("::").next().unwrap_or(path);
        let naming = |shape| {
            Some((
                format!("{module}::{}", nested.get(&shape)?),
                path.to_owned(),
            ))
        };
        Ok(Struct {
            path: Some(self.struct_name()),
            import: Some(format!("{path}::{}", self.struct_name())),
            outputs: std::rc::Rc::new(shapes.outline(outputs, &|_| None)).into(),
            ..shapes.outline(inputs, &naming)
        })
    }

    fn roots(&self, shapes: &mut Shapes) -> Result<[ShapeId; 2]> {
        Ok([
            self.shape(Kind::Variable, shapes)?,
            self.shape(Kind::Output, shapes)?,
        ])
    }

    fn layout<'a>(
        &self,
        shapes: &'a Shapes,
        [inputs, outputs]: [ShapeId; 2],
        source: &str,
        title: &str,
    ) -> Layout<'a> {
        let name = self.struct_name();
        let mut layout = Layout::new(shapes);
        let mut attributes = vec![key_value("source", source)];
        attributes.extend(self.version.iter().map(|v| key_value("version", v)));
        attributes.push(format!("outputs = {name}Outputs"));
        layout.root(Root {
            shape: inputs,
            name: name.clone(),
            doc: title.to_owned(),
            derive: "Module",
            attributes,
            module: None,
        });
        layout.root(Root {
            shape: outputs,
            name: format!("{name}Outputs"),
            doc: format!("The outputs of [`{name}`]."),
            derive: "Block",
            attributes: Vec::new(),
            module: Some("outputs".to_owned()),
        });
        layout
    }

    fn struct_name(&self) -> String {
        let name = names::pascal(&self.name.clone().unwrap_or_else(|| self.folder_name()));
        match names::is_reserved_type(&name) {
            true => name + "Module",
            false => name,
        }
    }

    fn shape(&self, kind: Kind, shapes: &mut Shapes) -> Result<ShapeId> {
        let mut members = Vec::new();
        for declaration in self.declarations.iter().filter(|d| d.kind == kind) {
            let presence = match kind {
                Kind::Output => Presence::Computed,
                Kind::Variable if declaration.has_default => Presence::Optional,
                Kind::Variable => Presence::Required,
            };
            let ty = match &declaration.constraint {
                Some(constraint) => constraint
                    .lower(kind == Kind::Output, shapes)
                    .map_err(|error| error.at(declaration))?,
                None if kind == Kind::Output => ValueType::Untyped,
                None => ValueType::Any,
            };
            members.push(Member {
                sensitive: declaration.sensitive.unwrap_or(false),
                description: declaration.description.clone().unwrap_or_default(),
                ..Member::new(&declaration.name, ty, presence)
            });
        }
        Ok(shapes.intern(members))
    }

    fn folder_name(&self) -> String {
        let folder = self.folder.canonicalize().unwrap_or_default();
        let name = self.folder.file_name().or(folder.file_name());
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The engine takes a source for a path only if it starts with `./` or `../`.
    fn local_source(&self) -> Result<String> {
        if self.folder.has_root() {
            return Err(Error::new(format!(
                "{} is an absolute path, which would not work on another machine; \
                 give the module's source, relative to the project's root",
                self.folder.display()
            )));
        }
        let parts = self.folder.components().filter(|c| *c != Component::CurDir);
        let parts: Vec<_> = parts.map(|c| c.as_os_str().to_string_lossy()).collect();
        Ok(match parts.join("/") {
            path if path == ".." => "../".to_owned(),
            path if path.starts_with("../") => path,
            path => format!("./{path}"),
        })
    }
}

/// `vpc` for `terraform-aws-modules/vpc/aws`, and otherwise the last name in the source.
pub fn remote_name(source: &str) -> &str {
    let path = source.split('?').next().unwrap_or(source);
    let is_registry =
        !path.contains(':') && !path.contains("//") && !path.starts_with("github.com/");
    let name = path
        .trim_end_matches('/')
        .rsplit('/')
        .nth(is_registry.into());
    name.unwrap_or(path).trim_end_matches(".git")
}
