//! The levels and their nodes, as a tree that can be searched.

use std::sync::Arc;

use egui::{RichText, Ui};
use rustc_hash::FxHashSet;

use super::{
    Command, Intent, Intents, Model, Selection,
    kit::{
        icon, inputs,
        latest::Latest,
        terms::{self, Explained},
        text,
        theme::colors,
        tree, widgets,
    },
    selection::Group,
};
use crate::{
    import::{Asset, Node, NodeIndex, Repeat},
    world::{Level, LevelId, ObjectId, World},
};

#[derive(Clone, Copy)]
struct Row {
    level: LevelId,
    /// `None` for the level itself.
    node: Option<NodeIndex>,
    depth: u32,
}

/// A level, as much as is needed to list it on another thread.
#[derive(Clone)]
struct Listed {
    id: LevelId,
    asset: Arc<Asset>,
    scene: usize,
}

impl PartialEq for Listed {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.scene) == (other.id, other.scene) && Arc::ptr_eq(&self.asset, &other.asset)
    }
}

#[derive(Clone, Default, PartialEq)]
struct Listing {
    levels: Vec<Listed>,
    search: String,
    /// Those that are not as they start: levels start open, and nodes closed.
    toggled: Arc<FxHashSet<(LevelId, Option<NodeIndex>)>>,
}

#[derive(Default)]
pub struct Outliner {
    listing: Listing,
    rows: Latest<Listing, Vec<Row>>,
    revealed: Option<ObjectId>,
    scroll_to: Option<(LevelId, NodeIndex)>,
}

impl Listing {
    fn is_open(&self, level: LevelId, node: Option<NodeIndex>) -> bool {
        self.toggled.contains(&(level, node)) == node.is_some()
    }

    fn set_open(&mut self, level: LevelId, node: Option<NodeIndex>, is_open: bool) {
        let toggled = Arc::make_mut(&mut self.toggled);
        if is_open == node.is_some() {
            toggled.insert((level, node))
        } else {
            toggled.remove(&(level, node))
        };
    }

    /// A search lists its matches flat.
    fn rows(&self) -> Vec<Row> {
        let search = self.search.trim().to_lowercase();
        let mut rows = Vec::new();
        for Listed { id: level, asset, scene } in &self.levels {
            rows.push(Row { level: *level, node: None, depth: 0 });
            if search.is_empty() && !self.is_open(*level, None) {
                continue;
            }
            let mut stack = Vec::from_iter(asset.scenes[*scene].roots.iter().rev().map(|root| (*root, 1)));
            while let Some((node, depth)) = stack.pop() {
                if search.is_empty() || asset.node_label(node).to_lowercase().contains(&search) {
                    rows.push(Row {
                        level: *level,
                        node: Some(node),
                        depth: if search.is_empty() { depth } else { 1 },
                    });
                }
                if !search.is_empty() || self.is_open(*level, Some(node)) {
                    stack.extend(asset.nodes[node].children.iter().rev().map(|child| (*child, depth + 1)));
                }
            }
        }
        rows
    }
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let world = model.world;
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                if widgets::icon_button(ui, icon::LAYERS, "Add a level").clicked() {
                    intents.push(Intent::Run(Command::AddLevel));
                }
                widgets::from_left(ui, |ui| {
                    inputs::search_field(ui, &mut self.listing.search, "Search nodes", ui.available_width());
                });
            });
        });
        self.reveal(world, model.selection);
        let listed = |level: &Level| Listed { id: level.id, asset: level.asset.clone(), scene: level.scene };
        self.listing.levels = world.levels().map(listed).collect();
        let nodes = world.levels().map(|level| level.asset.nodes.len()).sum();
        let is_current = self.rows.update(ui.ctx(), self.listing.clone(), nodes, || {
            let listing = self.listing.clone();
            move || listing.rows()
        });
        // Rows of other files would name nodes that these do not have.
        let is_usable = self.rows.key().is_some_and(|listing| listing.levels == self.listing.levels);
        let Some(rows) = self.rows.value().filter(|_| is_usable) else { return widgets::placeholder(ui, "Listing…") };
        let target = self.scroll_to.take_if(|_| is_current);
        let target =
            target.and_then(|(level, node)| rows.iter().position(|row| (row.level, row.node) == (level, Some(node))));
        tree::rows(ui, "outliner", rows.len(), target, |ui, index| {
            let Row { level, node, depth } = rows[index];
            let Some(shown) = world.level(level) else { return };
            let is_open = self.listing.is_open(level, node);
            let can_open = self.listing.search.trim().is_empty()
                && node.is_none_or(|node| !shown.asset.nodes[node].children.is_empty());
            let row = tree::Row { depth, is_open: can_open.then_some(is_open), is_selected: false };
            let is_toggled = match node {
                Some(node) => node_row(ui, row, shown, node, model, intents),
                None => level_row(ui, row, shown, intents),
            };
            if is_toggled {
                self.listing.set_open(level, node, !is_open);
                ui.ctx().request_repaint();
            }
        });
    }

    /// Opens the way to an object that was selected elsewhere.
    fn reveal(&mut self, world: &World, selection: &Selection) {
        let is_new = std::mem::replace(&mut self.revealed, selection.primary) != selection.primary;
        let wanted = selection.primary.filter(|_| is_new && !matches!(selection.group, Some(Group::Node(..))));
        let Some((level, object)) = wanted.and_then(|object| world.object(object)) else { return };
        let ancestors =
            std::iter::successors(level.hierarchy.parent(object.node), |node| level.hierarchy.parent(*node));
        ancestors.map(Some).chain([None]).for_each(|node| self.listing.set_open(level.id, node, true));
        self.scroll_to = Some((level.id, object.node));
    }
}

/// Returns whether the row was opened or closed.
fn level_row(ui: &mut Ui, row: tree::Row, level: &Level, intents: &mut Intents) -> bool {
    let name = text::file_name(&level.asset.path);
    let shown = row.show(ui, &name, |ui, _| {
        widgets::from_right(ui, |ui| {
            if eye(ui, level.hidden, &name) {
                intents.push(Intent::HideLevel(level.id, !level.hidden));
            }
            if level.id != LevelId::PERSISTENT && widgets::icon_button(ui, icon::X, &format!("Unload {name}")).clicked()
            {
                intents.push(Intent::UnloadLevel(level.id));
            }
            widgets::from_left(ui, |ui| {
                ui.label(RichText::new(icon::LAYERS).color(colors(ui).accent));
                widgets::line(ui, widgets::strong(ui, &name));
            });
        });
    });
    shown.response.explained(terms::LEVEL).clicked() || shown.is_toggled
}

/// Returns whether the row was opened or closed.
fn node_row(ui: &mut Ui, row: tree::Row, level: &Level, node: NodeIndex, model: &Model, intents: &mut Intents) -> bool {
    let (name, objects) = (level.asset.node_label(node), level.objects_of(node));
    let is_selected = model.selection.group == Some(Group::Node(level.id, node))
        || objects.iter().any(|object| model.selection.contains(object.id));
    let is_deleted = objects.first().is_some_and(|object| level.is_deleted(object));
    let is_hidden = first_object(level, node).is_some_and(|object| level.is_hidden(object));
    let shown = tree::Row { is_selected, ..row }.show(ui, &name, |ui, is_hovered| {
        widgets::from_right(ui, |ui| {
            if is_deleted {
                if widgets::icon_button(ui, icon::ROTATE_CCW, &format!("Restore {name}")).clicked() {
                    let own = Selection::of_objects(objects.iter().map(|object| object.id));
                    intents.push(Intent::Edit(own.edited(model.world, |state| state.deleted = false)));
                }
            } else if (is_hovered || is_selected || is_hidden) && eye(ui, is_hidden, &name) {
                intents.push(Intent::Edit(Selection::of_node(level, node).hiding(!is_hidden)));
            }
            widgets::from_left(ui, |ui| {
                ui.multiply_opacity(if is_hidden || is_deleted { 0.45 } else { 1.0 });
                ui.weak(icon_of(&level.asset.nodes[node]));
                widgets::line(
                    ui,
                    if is_deleted { RichText::new(&*name).strikethrough() } else { RichText::new(&*name) },
                );
            });
        });
    });
    if shown.response.clicked() || (shown.response.secondary_clicked() && !is_selected) {
        intents.push(Intent::Select(model.selection.after_click(ui, Selection::of_node(level, node))));
    }
    if shown.response.double_clicked() {
        intents.push(Intent::Run(Command::FrameSelection));
    }
    shown.response.context_menu(|ui| {
        use Command::*;
        for command in [FrameSelection, Hide, Isolate, ShowAll, Duplicate, Delete] {
            command.menu_item(ui, true, intents);
        }
    });
    shown.is_toggled
}

/// What stands for a group when its visibility is shown. The search is cut short, as it runs for each row on screen.
fn first_object(level: &Level, node: NodeIndex) -> Option<&crate::world::LevelObject> {
    let first_children = std::iter::successors(Some(node), |node| level.asset.nodes[*node].children.first().copied());
    first_children.take(16).find_map(|node| level.objects_of(node).first())
}

fn eye(ui: &mut Ui, is_hidden: bool, name: &str) -> bool {
    let (icon, verb) = if is_hidden { (icon::EYE_OFF, "Show") } else { (icon::EYE, "Hide") };
    widgets::icon_button(ui, icon, &format!("{verb} {name}")).clicked()
}

fn icon_of(node: &Node) -> &'static str {
    let details = node.details.as_deref();
    match details.and_then(|details| details.repeat.as_ref()) {
        Some(Repeat::Instances(_) | Repeat::MorphingInstances(_)) => icon::TREES,
        Some(Repeat::Emitter(_)) => icon::SPARKLES,
        Some(Repeat::Landscape(_)) => icon::MOUNTAIN,
        None if details.is_some_and(|details| details.skin.is_some()) => icon::PERSON_STANDING,
        None if node.mesh.is_some() => icon::BOX,
        None if details.is_some_and(|details| details.camera.is_some()) => icon::CAMERA,
        None if details.is_some_and(|details| details.light.is_some()) => icon::LIGHTBULB,
        None if node.children.is_empty() => icon::CIRCLE_DOT,
        None => icon::FOLDER,
    }
}
