//! Works out advice, tries it and finds the worst spot, each on a copy of the stage on another thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Session, mail::Event};
use crate::{
    app::StageSnapshot,
    config::{Camera, CameraSource, Lighting, MAX_VIEWS, Size, Switches, ViewSetup},
    import::Asset,
    report::{
        Cost,
        advice::{Advice, AdviceId, Exclusions},
        budget::{Budget, Spot},
    },
    ui::{AdviceIntent, AdviceJob, Advising, Intent, Notice, Tab, kit::text::file_name},
    world::LevelId,
};

/// All that advice depends on.
#[derive(PartialEq)]
struct Question {
    files: Vec<PathBuf>,
    tried: Vec<AdviceId>,
    revisions: [u64; 2],
    views: (Vec<ViewSetup>, [Option<Camera>; MAX_VIEWS], Size),
    settings: (Switches, Lighting, Exclusions),
    /// `None` while playing: advice stays with the moment at which it was asked for.
    seconds: Option<f64>,
}

pub(super) enum Answer {
    /// With the costs before and after what has been tried.
    Advice(Vec<Advice>, [Cost; 2]),
    /// `None` if there was nothing left to change.
    Tried(Option<Step>),
    Spot(usize, Option<Spot>),
}

/// A level's asset before and after one try.
pub(super) struct Step {
    id: AdviceId,
    assets: [Arc<Asset>; 2],
}

#[derive(Default)]
pub(super) struct Advisor {
    pub shown: Advising,
    /// One for each of `shown.tried`.
    steps: Vec<Step>,
    /// What the running job measures, if it does.
    asked: Option<Question>,
    answered: Option<Question>,
    /// One job runs at a time. The user's goes next.
    is_running: bool,
    waiting: Option<AdviceIntent>,
}

impl Advisor {
    pub fn is_busy(&self) -> bool {
        self.shown.job.is_some()
    }

    /// The asset that a level has when only the first `count` steps stand; `None` if no step touches it.
    fn asset_after(&self, count: usize, level: LevelId) -> Option<&Arc<Asset>> {
        let (standing, undone) = self.steps.split_at(count);
        let last_standing = standing.iter().rfind(|step| step.id.level == level).map(|step| &step.assets[1]);
        last_standing.or(undone.iter().find(|step| step.id.level == level).map(|step| &step.assets[0]))
    }

    fn steps_shown(&self) -> usize {
        if self.shown.shows_before { 0 } else { self.steps.len() }
    }
}

impl Session {
    /// Call it once a pass. Advice is only worked out while its tab is on screen.
    pub(super) fn advise(&mut self) {
        self.forget_tries_of_gone_levels();
        let (layout, stage) = (&self.inspector.layout, &self.stage);
        if layout.tab != Tab::Advice || !layout.shows_tabs || stage.views.is_empty() {
            return self.start_waiting_job();
        }
        let question = Question {
            files: stage.world.levels().map(|level| level.asset.path.clone()).collect(),
            tried: self.advisor.shown.tried.clone(),
            revisions: [self.now.revision, stage.world.edit_count()],
            views: (stage.views.clone(), stage.frozen, stage.size),
            settings: (stage.switches, stage.look.lighting, self.advisor.shown.exclusions.clone()),
            seconds: (!self.is_playing).then(|| stage.world.seconds()),
        };
        let is_settled = !stage.world.has_changes() && !self.mail.ctx.input(|input| input.pointer.any_down());
        self.start_waiting_job();
        let advisor = &mut self.advisor;
        if advisor.answered.take_if(|answered| answered.files != question.files).is_some() {
            (advisor.shown.advice, advisor.shown.spot) = (None, None);
        }
        let is_current = advisor.answered.as_ref() == Some(&question);
        if std::mem::replace(&mut advisor.shown.is_current, is_current) != is_current {
            self.mail.ctx.request_repaint();
        }
        if !advisor.shown.is_current && !advisor.is_running && is_settled {
            (advisor.is_running, advisor.shown.job) = (true, Some(AdviceJob::Measuring));
            let (has_tries, exclusions) = (!question.tried.is_empty(), advisor.shown.exclusions.clone());
            advisor.asked = Some(question);
            let [before, after] = [0, self.advisor.steps.len()].map(|count| self.snapshot_after(count));
            self.work_out(move || {
                let cost = Cost::of(&after.frame());
                let untried = if has_tries { Cost::of(&before.frame()) } else { cost };
                let advice = after.advise(&exclusions, cost);
                Answer::Advice(advice, [untried, cost])
            });
        }
    }

    pub(super) fn carry_out_advice(&mut self, intent: AdviceIntent) {
        let shown = &mut self.advisor.shown;
        match intent {
            AdviceIntent::Try(_) | AdviceIntent::FindWorstSpot => {
                let is_try = matches!(intent, AdviceIntent::Try(_));
                shown.job = Some(if is_try { AdviceJob::Trying } else { AdviceJob::Searching });
                // The worst spot is that of one moment.
                self.is_playing &= is_try;
                self.advisor.waiting = Some(intent);
            }
            AdviceIntent::UndoTo(count) => {
                (shown.shows_before, shown.costs) = (false, None);
                shown.tried.truncate(count);
                let count = shown.tried.len();
                self.show_steps(count);
                self.advisor.steps.truncate(count);
            }
            AdviceIntent::ShowBefore(is_before) => {
                shown.shows_before = is_before;
                self.show_steps(self.advisor.steps_shown());
            }
            AdviceIntent::SetExclusions(exclusions) => shown.exclusions = exclusions,
            AdviceIntent::SetBudget(budget) => shown.budget = budget,
        }
    }

    pub(super) fn open_budget(&mut self, path: &Path) {
        match Budget::load(path) {
            Ok(budget) => {
                self.advisor.shown.budget = Some(Budget { name: file_name(path), ..budget });
                self.inspector.show_tab(Tab::Advice);
            }
            Err(error) => self.fail(error),
        }
    }

    fn work_out(&self, answer: impl FnOnce() -> Answer + Send + 'static) {
        self.mail.spawn(answer, Event::Advice);
    }

    fn start_waiting_job(&mut self) {
        let is_free = !self.advisor.is_running;
        let Some(intent) = self.advisor.waiting.take_if(|_| is_free) else { return };
        self.advisor.is_running = true;
        if let AdviceIntent::Try(id) = intent {
            self.carry_out_advice(AdviceIntent::ShowBefore(false));
            let (snapshot, exclusions) = (self.stage.snapshot(), self.advisor.shown.exclusions.clone());
            self.work_out(move || {
                let old = snapshot.level(id.level).map(|level| level.asset.clone());
                let mended = snapshot.with_advice(id, &exclusions);
                let new = mended.and_then(|mended| Some(mended.level(id.level)?.asset.clone()));
                Answer::Tried(old.zip(new).map(|assets| Step { id, assets: assets.into() }))
            });
        } else {
            let (snapshot, view) = (self.stage.snapshot(), self.inspector.active_view());
            let budget = self.advisor.shown.budget.clone().unwrap_or_default();
            self.work_out(move || Answer::Spot(view, snapshot.worst_spot(view, &budget)));
        }
    }

    pub(super) fn take_answer(&mut self, answer: Result<Answer, String>) {
        let advisor = &mut self.advisor;
        advisor.is_running = false;
        advisor.shown.job.take_if(|_| advisor.waiting.is_none());
        // A question that failed counts as answered, or it would be asked again at once.
        if let Some(asked) = advisor.asked.take() {
            (advisor.answered, advisor.shown.advice) = (Some(asked), None);
        }
        match answer {
            Err(cause) => self.fail(format!("the advisor stopped: {cause}")),
            Ok(Answer::Advice(advice, costs)) => {
                let is_of_tried = advisor.answered.as_ref().is_some_and(|asked| asked.tried == advisor.shown.tried);
                (advisor.shown.advice, advisor.shown.costs) = (Some(advice), is_of_tried.then_some(costs));
            }
            Ok(Answer::Tried(Some(step))) => {
                // The file may have been reloaded, or a try undone, in the meantime.
                let level = self.stage.world.level(step.id.level).filter(|_| !advisor.shown.shows_before);
                if level.is_some_and(|level| Arc::ptr_eq(&level.asset, &step.assets[0])) {
                    advisor.shown.advice.iter_mut().for_each(|all| all.retain(|advice| advice.id != step.id));
                    advisor.shown.tried.push(step.id);
                    advisor.shown.costs = None;
                    advisor.steps.push(step);
                    self.show_steps(self.advisor.steps.len());
                }
            }
            Ok(Answer::Tried(None)) => {
                self.inspector.notice = Some(Notice::Done("There was nothing left to change.".into()))
            }
            Ok(Answer::Spot(index, spot)) => {
                advisor.shown.spot = spot;
                if let Some((view, spot)) = self.stage.views.get(index).zip(spot) {
                    let view = ViewSetup { camera: CameraSource::Free(spot.camera), ..view.clone() };
                    self.carry_out(Intent::Freeze(index, false));
                    self.carry_out(Intent::SetView(index, view));
                }
            }
        }
    }

    fn snapshot_after(&self, count: usize) -> StageSnapshot {
        let mut snapshot = self.stage.snapshot();
        for level in &mut snapshot.levels {
            level.asset = self.advisor.asset_after(count, level.id).unwrap_or(&level.asset).clone();
        }
        snapshot
    }

    /// Loads the levels as they are after the first `count` steps, with the user's edits.
    fn show_steps(&mut self, count: usize) {
        let changed = self.stage.world.levels().filter_map(|level| {
            let asset = self.advisor.asset_after(count, level.id).filter(|asset| !Arc::ptr_eq(asset, &level.asset))?;
            Some((level.id, asset.clone()))
        });
        for (level, asset) in Vec::from_iter(changed) {
            self.swap_asset(level, asset);
        }
    }

    fn forget_tries_of_gone_levels(&mut self) {
        let (advisor, world) = (&mut self.advisor, &self.stage.world);
        let is_gone = |level: &LevelId| {
            let expected = advisor.asset_after(advisor.steps_shown(), *level);
            !world.level(*level).zip(expected).is_some_and(|(level, asset)| Arc::ptr_eq(&level.asset, asset))
        };
        let gone = Vec::from_iter(advisor.steps.iter().map(|step| step.id.level).filter(is_gone));
        advisor.steps.retain(|step| !gone.contains(&step.id.level));
        advisor.shown.tried.retain(|tried| !gone.contains(&tried.level));
        advisor.shown.shows_before &= !advisor.steps.is_empty();
    }
}
