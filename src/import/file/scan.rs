//! One quick pass over the JSON, which checks its syntax and version and finds the entries of its lists.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use super::parse::CHUNK;
use crate::import::{
    error::{Cause, Impostor, Limit, Result},
    job::{self, Job, Stage},
    warnings::OneLine,
};

#[derive(Default)]
pub struct Root<'a> {
    asset: Option<AssetInfo>,
    pub extensions_used: Option<Vec<String>>,
    pub extensions_required: Option<Vec<String>>,
    pub extensions: Option<&'a RawValue>,
    pub scene: Option<f64>,
    pub scenes: List<'a>,
    pub nodes: List<'a>,
    pub meshes: List<'a>,
    pub materials: List<'a>,
    pub accessors: List<'a>,
    pub buffer_views: List<'a>,
    pub buffers: List<'a>,
    pub images: List<'a>,
    pub textures: List<'a>,
    pub samplers: List<'a>,
    pub cameras: List<'a>,
    pub skins: List<'a>,
    pub animations: List<'a>,
}

/// The unparsed entries of a list. Those that a limit will refuse are only counted.
#[derive(Default)]
pub struct List<'a> {
    pub entries: Vec<&'a RawValue>,
    pub count: usize,
}

impl<'a> Root<'a> {
    pub fn scan(text: &'a str, job: &Job) -> Result<Self> {
        let stage = job.stage(job::SCANNING, text.len() as u64);
        let mut json = serde_json::Deserializer::from_str(text);
        let root = json.deserialize_map(RootScan { job, stage: &stage }).and_then(|root| json.end().map(|()| root));
        job.check_cancelled()?;
        let root = root.map_err(|error| diagnose(text, error))?;
        root.asset.as_ref().ok_or(Cause::Impostor(Impostor::Other))?.check_version()?;
        Ok(root)
    }
}

struct RootScan<'a> {
    job: &'a Job<'a>,
    stage: &'a Stage<'a>,
}

impl<'de> Visitor<'de> for RootScan<'_> {
    type Value = Root<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Root<'de>, A::Error> {
        let mut root = Root::default();
        let list = ListScan { stage: self.stage, most: self.job.remaining_bytes() / size_of::<&RawValue>() as u64 };
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "asset" => root.asset = map.next_value()?,
                "extensionsUsed" => root.extensions_used = map.next_value()?,
                "extensionsRequired" => root.extensions_required = map.next_value()?,
                "extensions" => root.extensions = map.next_value()?,
                "scene" => root.scene = map.next_value()?,
                "scenes" => root.scenes = map.next_value_seed(list)?,
                "nodes" => root.nodes = map.next_value_seed(ListScan { most: Limit::Nodes.most(), ..list })?,
                "meshes" => root.meshes = map.next_value_seed(list)?,
                "materials" => root.materials = map.next_value_seed(list)?,
                "accessors" => root.accessors = map.next_value_seed(list)?,
                "bufferViews" => root.buffer_views = map.next_value_seed(list)?,
                "buffers" => root.buffers = map.next_value_seed(list)?,
                "images" => root.images = map.next_value_seed(list)?,
                "textures" => root.textures = map.next_value_seed(list)?,
                "samplers" => root.samplers = map.next_value_seed(list)?,
                "cameras" => root.cameras = map.next_value_seed(list)?,
                "skins" => root.skins = map.next_value_seed(list)?,
                "animations" => root.animations = map.next_value_seed(list)?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(root)
    }
}

#[derive(Clone, Copy)]
struct ListScan<'a> {
    stage: &'a Stage<'a>,
    most: u64,
}

impl<'de> DeserializeSeed<'de> for ListScan<'_> {
    type Value = List<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<List<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ListScan<'_> {
    type Value = List<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<List<'de>, E> {
        Ok(List::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<List<'de>, A::Error> {
        let (mut list, mut bytes) = (List::default(), 0);
        while let Some(entry) = entries.next_element::<&RawValue>()? {
            list.count += 1;
            if list.count as u64 <= self.most {
                list.entries.push(entry);
            }
            bytes += entry.get().len() as u64;
            if list.count % CHUNK == 0 {
                self.stage.advance(std::mem::take(&mut bytes)).map_err(A::Error::custom)?;
            }
        }
        Ok(list)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AssetInfo {
    version: Value,
}

impl AssetInfo {
    fn check_version(&self) -> Result<()> {
        let version = self.version.as_str().map_or_else(|| self.version.to_string(), str::to_owned);
        match version.split('.').next() {
            Some("2" | "null") => Ok(()),
            _ => Err(Cause::Version(OneLine(&version).to_string())),
        }
    }
}

/// The cause behind a failed scan. glTF 1.0 fails it by keeping in objects what 2.0 keeps in lists.
fn diagnose(text: &str, error: serde_json::Error) -> Cause {
    #[derive(Deserialize)]
    struct Header {
        asset: AssetInfo,
    }
    if error.is_eof() {
        return Cause::CutOff(format!("its JSON ends early, at line {}", error.line()));
    }
    let version = serde_json::from_str(text).ok().and_then(|header: Header| header.asset.check_version().err());
    version.unwrap_or_else(|| Cause::Json(OneLine(&error.to_string()).to_string()))
}
