//! Times the inspector on a file: `cargo bench --bench inspector -- FILE`. It needs no device.
//!
//! A pass is the interface thread's processor time in laying out and tessellating a 1920×1080 window with four views,
//! with a new frame each time. It includes the accessibility tree, by which the benchmark finds its buttons.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use drawscope::{
    app::{
        Source,
        window::{Dialogs, Launch, Session, Settings},
    },
    config::Placing,
    report::{Frame, FrameCounter},
    ui::{Command, Intent, Purpose, Selection, Tab},
    world::{LevelId, ObjectId},
};
use egui_kittest::{Harness, kittest::Queryable};
use strum::VariantArray;

const PASSES: usize = 60;

struct Bench {
    harness: Harness<'static, Option<Session>>,
    counter: FrameCounter,
}

impl Bench {
    fn session(&mut self) -> &mut Session {
        self.harness.state_mut().as_mut().expect("the first pass made it")
    }

    fn pass(&mut self) -> Duration {
        let start = ThreadTime::now();
        self.harness.step();
        self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0);
        let (request, time) = (self.session().next_request(), start.elapsed());
        if let Some((request, is_new_scene)) = request {
            if is_new_scene {
                self.counter = FrameCounter::default();
            }
            let frame = self.counter.run(request.input);
            self.session().receive(frame, None);
        }
        time
    }

    fn median_pass(&mut self) -> Duration {
        let mut pass = || {
            let frame = Frame::clone(&self.session().now.frame);
            self.session().receive(frame, None);
            self.pass()
        };
        let mut times = Vec::from_iter((0..PASSES).map(|_| pass()));
        times.sort_unstable();
        times[PASSES / 2]
    }

    /// The longest pass until the table has its rows, and how long that took.
    fn until_listed(&mut self) -> (Duration, Duration) {
        let start = Instant::now();
        let mut longest = self.pass().max(self.pass());
        while self.session().is_busy() || self.harness.query_by_label("Working…").is_some() {
            std::thread::sleep(Duration::from_millis(16));
            longest = longest.max(self.pass());
        }
        (longest, start.elapsed())
    }
}

fn main() {
    let Some(file) = std::env::args_os().skip(1).find(|argument| argument != "--bench") else {
        return eprintln!("usage: cargo bench --bench inspector -- FILE");
    };
    let sources = vec![Source::File(file.clone().into())];
    let mut launch = Some(Launch { sources, views: Some(4), placing: Some(Placing::Players), ..Launch::default() });
    let show = move |ui: &mut egui::Ui, session: &mut Option<Session>| match (launch.take(), session) {
        (Some(launch), session) => {
            *session = Some(Session::new(ui.ctx(), launch, Settings::default(), Dialogs::PathField))
        }
        (None, session) => session.iter_mut().for_each(|session| session.show(ui, None)),
    };
    let harness = Harness::builder().with_size([1920.0, 1080.0]).with_max_steps(1).allow_missing_glyphs();
    let mut bench = Bench { harness: harness.build_ui_state(show, None), counter: FrameCounter::default() };
    bench.until_listed();
    bench.session().is_playing = false;
    bench.until_listed();
    if let Some(notice) = &bench.session().inspector.notice {
        return eprintln!("{notice:?}");
    }

    let millis = |time: Duration| time.as_secs_f64() * 1e3;
    println!("{} objects", bench.session().now.frame.tables.totals.objects);
    bench.session().inspector.layout.shows_tabs = false;
    let without = millis(bench.median_pass());
    println!("{:<10}{without:7.2} ms a pass", "no tabs");
    for &tab in Tab::VARIANTS.iter().rev() {
        bench.session().inspector.show_tab(tab);
        bench.until_listed();
        println!("{:<10}{:+7.2} ms", <&str>::from(tab), millis(bench.median_pass()) - without);
    }
    let report = |name: &str, bench: &mut Bench| {
        let (longest, wait) = bench.until_listed();
        println!("{name:<10}longest pass {:.2} ms; rows after {:.0} ms", millis(longest), millis(wait));
    };
    bench.harness.get_by_label("Sort by Mesh").click_accesskit();
    report("sort", &mut bench);
    bench.harness.get_by_label("Filter meshes").focus();
    bench.pass();
    bench.harness.event(egui::Event::Text("7".into()));
    report("search", &mut bench);

    bench.session().inspector.layout.shows_tabs = false;
    for (name, intent) in [
        ("add level", Intent::UsePath(Purpose::AddLevel, file.into())),
        ("unload", Intent::UnloadLevel(LevelId(1))),
        ("reload", Intent::Run(Command::Reload)),
        ("select", Intent::Select(Selection::of_objects([ObjectId(0)]))),
        ("isolate", Intent::Run(Command::Isolate)),
        ("show all", Intent::Run(Command::ShowAll)),
    ] {
        let start = ThreadTime::now();
        bench.session().carry_out(intent);
        println!("{name:<10}longest pass {:.2} ms", millis(start.elapsed().max(bench.until_listed().0)));
    }
}
