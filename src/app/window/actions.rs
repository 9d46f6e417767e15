//! Carries out what the user asked for.

use glam::DVec3;

use super::{Session, files::Document, loader::Goal, mail::Event, sweep::Sweeper};
use crate::{
    app::{Source, examples::EXAMPLES},
    base::Aabb,
    config::{CameraSource, FreeCamera},
    ui::{self, Command, Intent, Later, Purpose, Selection, Sheet, Tab},
    world::Edit,
};

impl Session {
    pub fn carry_out(&mut self, intent: Intent) {
        // Any command that needs a new frame says so itself, or changes the world.
        self.is_stale |= !matches!(intent, Intent::Run(_) | Intent::ShowTab(_) | Intent::Export(..) | Intent::Copy(_));
        let world = &mut self.stage.world;
        match intent {
            Intent::UnloadLevel(level) => self.unload(level),
            Intent::HideLevel(level, hidden) => world.set_level_hidden(level, hidden),
            Intent::ChooseScene(level, scene) => self.load(Goal::ChooseScene(level, scene)),
            Intent::ChooseAnimation(level, animation) => {
                world.set_animation(level, animation);
                (self.seconds, self.is_playing) = (0.0, true);
            }
            Intent::ChooseVariant(level, variant) => world.set_variant(level, variant),
            Intent::Seek(seconds) => (self.seconds, self.is_playing) = (seconds, false),
            Intent::Edit(edit) => world.edit(edit),
            Intent::ContinueEdit(edit) => world.continue_edit(edit),
            Intent::SetSwitches(switches) => self.stage.switches = switches,
            Intent::SetLook(look) => self.stage.look = look,
            Intent::SetViewCount(count) => {
                self.loader.want_views(count);
                self.place_views(count);
            }
            Intent::PlaceViews(placing) => {
                (self.placing, self.are_views_placed, self.stage.frozen) = (placing, true, Default::default());
                self.place_views(self.stage.views.len());
            }
            Intent::SetView(index, view) => {
                self.stage.views.get_mut(index).into_iter().for_each(|old| *old = view.clone());
                self.are_views_placed = false;
            }
            Intent::Freeze(index, is_frozen) => {
                let view = self.stage.views.get(index).filter(|_| is_frozen);
                self.stage.frozen[index] = view.map(|view| world.camera(&view.camera));
            }
            Intent::Select(selection) => self.select(selection),
            Intent::Pick { pixel, is_added } => self.pick = Some((pixel, is_added)),
            Intent::StopAt(place) => {
                self.last_draw = place;
                self.is_playing &= place.is_none();
            }
            Intent::Advice(intent) => self.carry_out_advice(intent),
            Intent::Run(command) => self.run(command),
            Intent::UsePath(purpose, path) => self.use_path(purpose, path),
            Intent::TypePath(purpose) => self.inspector.sheet = Some(Sheet::Path { purpose, typed: String::new() }),
            Intent::OpenExample(index) => self.open_sources(vec![Source::Example(&EXAMPLES[index])], None),
            Intent::CancelLoading => self.loader.cancel(),
            Intent::Export(name, text) => self.export(Document { name, text }),
            Intent::Copy(text) => {
                self.mail.spawn(move || text.make(), |text| text.map_or_else(Event::failed, Event::Copy));
            }
            Intent::ShowTab(tab) => {
                self.inspector.show_tab(tab);
                self.is_stale |= self.last_draw.take_if(|_| tab != Tab::Draws).is_some();
            }
        }
    }

    fn run(&mut self, command: Command) {
        let (world, view) = (&mut self.stage.world, self.inspector.active_view());
        match command {
            Command::Open => self.ask(Purpose::Open),
            Command::OpenPath => self.carry_out(Intent::TypePath(Purpose::Open)),
            Command::AddLevel => self.ask(Purpose::AddLevel),
            Command::Reload => self.reload(None),
            Command::OpenSetup => self.ask(Purpose::OpenSetup),
            Command::SaveSetup => self.ask(Purpose::SaveSetup),
            Command::OpenBudget => self.ask(Purpose::OpenBudget),
            Command::Screenshot => self.ask(Purpose::Screenshot),
            Command::ChooseSky => self.ask(Purpose::Sky),
            Command::ExportTrace => {
                let history = self.history.clone();
                self.export(Document { name: "trace.json".into(), text: Later::new(move || ui::trace(&history)) });
            }
            Command::Quit => self.mail.ctx.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Undo => world.undo(),
            Command::Redo => world.redo(),
            Command::Duplicate => {
                let offset = DVec3::X * self.selection.bounds(world).half_size().x * 2.2;
                let copies = world.duplicate_all(&self.selection.objects, offset);
                self.select(Selection::of_objects(copies));
            }
            Command::Delete => {
                world.edit(self.selection.edited(world, |state| state.deleted = true));
                self.select(Selection::default());
            }
            Command::Hide => world.edit(self.selection.hiding(true)),
            Command::Isolate if !self.selection.is_empty() => self.hide_all_but(Some(self.selection.clone())),
            Command::Isolate => {}
            Command::ShowAll => self.hide_all_but(None),
            Command::Deselect => self.select(Selection::default()),
            Command::FrameSelection if !self.selection.is_empty() => {
                self.look_at(self.selection.bounds(&self.stage.world))
            }
            Command::FrameSelection | Command::FrameAll => self.look_at(self.stage.world.bounds()),
            Command::Play => {
                (self.is_playing, self.last_draw, self.is_stale) = (!self.is_playing, None, true);
            }
            Command::Freeze => self.carry_out(Intent::Freeze(view, self.stage.frozen[view].is_none())),
            Command::Pin => self.baseline = Some(self.now.clone()),
            Command::Unpin => self.baseline = None,
            Command::ResetTotals => self.now.reset_totals(),
            Command::Sweep => {
                // Drawing would compete with the measurement.
                self.is_playing = false;
                self.sweeper = Some(Sweeper::start(&self.stage, self.placing, &self.mail));
                self.inspector.show_tab(Tab::Compare);
            }
            Command::Console => self.carry_out(Intent::ShowTab(Tab::Console)),
            Command::Shortcuts => self.inspector.sheet = Some(Sheet::Shortcuts),
        }
    }

    pub(super) fn select(&mut self, selection: Selection) {
        self.is_stale |= self.selection != selection;
        self.selection = selection;
    }

    /// Views that the user has touched stay as they are.
    pub(super) fn place_views(&mut self, count: usize) {
        let (stage, kept) = (&mut self.stage, if self.are_views_placed { 0 } else { count });
        stage.views.truncate(kept);
        let placed = stage.world.place_views(self.placing, count, stage.size);
        stage.views.extend(placed.into_iter().skip(stage.views.len()));
        stage.frozen[count..].fill(None);
    }

    fn look_at(&mut self, bounds: Aabb) {
        let (index, stage) = (self.inspector.active_view(), &self.stage);
        let Some(mut view) = stage.views.get(index).cloned().filter(|_| !bounds.is_empty()) else { return };
        let (camera, aspect) =
            (stage.world.take_over(&view.camera), stage.size.split(stage.views.len())[index].aspect());
        let radius = bounds.radius().max(stage.world.bounds().radius() * 1e-5);
        let toward_eye = (camera.eye - camera.target).normalize_or(DVec3::Z);
        view.camera = CameraSource::Free(FreeCamera::framing(bounds.center(), radius, toward_eye, camera.lens, aspect));
        self.carry_out(Intent::SetView(index, view));
    }

    /// `None` shows all.
    fn hide_all_but(&mut self, shown: Option<Selection>) {
        let world = &mut self.stage.world;
        let changed = world.levels().flat_map(|level| &level.objects).filter_map(|object| {
            let hidden = shown.as_ref().is_some_and(|shown| !shown.contains(object.id));
            (object.is_hidden_by_user() != hidden).then_some((object.id, hidden))
        });
        world.edit(Edit::Hidden(changed.collect()));
    }
}
