//! A sortable, filtered table that lays out only the rows on screen.

use std::sync::Arc;

use egui::{Align, Layout, Rect, RichText, Sense, Ui, vec2};
use egui_extras::TableBuilder;

use super::{
    cell::Cell,
    icon, inputs,
    latest::Latest,
    order::{self, Baseline, Column, Counterpart, Kind, Sort, Source, Total},
    terms::Explained,
    text,
    theme::{self, ROW_HEIGHT, colors},
    widgets,
};
use crate::ui::{Intent, Intents, Later};

/// What decides the rows and their order.
#[derive(Clone, PartialEq)]
struct Arrangement<F> {
    revision: u64,
    filter: String,
    sort: Option<Sort<F>>,
}

/// With a number that rises when the work must be done again.
type Stamped<F> = (Arrangement<F>, u64);

pub struct Table<S: Source> {
    /// What a row is, in the plural.
    name: &'static str,
    pub filter: String,
    sort: Option<Sort<S::Field>>,
    /// Rises when the user asks for the same order again.
    refreshes: u64,
    rows: Latest<Stamped<S::Field>, Arc<Vec<u32>>>,
    totals: Latest<Stamped<S::Field>, Vec<Total<S::Field>>>,
    baseline: Latest<(u64, u64, String), Baseline<S::Field>>,
    revealed: Option<u32>,
    /// A row that the user has just clicked must not move from under the pointer.
    was_clicked: bool,
}

/// How a table's rows relate to the selection.
pub struct Marks<'a> {
    pub is_selected: &'a dyn Fn(u32) -> bool,
    /// The row to scroll to when it changes.
    pub reveal: Option<u32>,
}

impl Marks<'_> {
    pub const NONE: Self = Self { is_selected: &|_| false, reveal: None };
}

impl<S: Source> Table<S> {
    pub fn new(name: &'static str) -> Self {
        let (rows, totals, baseline) = Default::default();
        Self {
            name,
            filter: String::new(),
            sort: None,
            refreshes: 0,
            rows,
            totals,
            baseline,
            revealed: None,
            was_clicked: false,
        }
    }

    pub fn sort_by(&mut self, field: S::Field, is_descending: bool) {
        self.sort = Some(Sort { field, is_descending });
        self.refreshes += 1;
    }

    /// The filter, whatever `extra` adds, and the buttons that copy and export.
    pub fn toolbar(
        &mut self,
        ui: &mut Ui,
        source: &S,
        intents: &mut Intents,
        extra: impl FnOnce(&mut Ui, &mut Intents),
    ) {
        ui.horizontal(|ui| {
            inputs::search_field(ui, &mut self.filter, &format!("Filter {}", self.name), 190.0);
            extra(ui, intents);
            widgets::from_right(ui, |ui| {
                let written = |separator| {
                    let (source, rows) = (source.clone(), self.rows.value().cloned().unwrap_or_default());
                    Later::new(move || order::spreadsheet(&source, &rows, separator))
                };
                if widgets::icon_button(ui, icon::DOWNLOAD, "Export as CSV").clicked() {
                    intents.push(Intent::Export(format!("{}.csv", self.name), written(',')));
                }
                if widgets::icon_button(ui, icon::COPY, "Copy the table").clicked() {
                    intents.push(Intent::Copy(written('\t')));
                }
            });
        });
    }

    /// Returns whether the order, and then the totals, are those of `source` as it is now.
    fn update(&mut self, ctx: &egui::Context, source: &S, pinned: Option<&S>) -> (bool, bool) {
        let (filter, sort) = (&self.filter, self.sort);
        let wanted = Arrangement { revision: source.revision(), filter: filter.clone(), sort };
        let is_arranged = self.rows.update(ctx, (wanted.clone(), self.refreshes), source.size(), || {
            let (source, filter) = (source.clone(), filter.clone());
            move || order::arrange(&source, &filter, sort)
        });
        let sum = || {
            let (source, rows) = (source.clone(), self.rows.value().cloned().unwrap_or_default());
            move || order::totals(&source, &rows)
        };
        let is_same_rows = self.totals.key().is_some_and(|(summed, _)| *summed == wanted);
        let is_summed = match (is_arranged, is_same_rows) {
            (true, true) => self.totals.refresh(ctx, (wanted, source.moment()), source.size(), sum),
            (true, false) => self.totals.update(ctx, (wanted, source.moment()), source.size(), sum),
            (false, _) => false,
        };
        match pinned {
            Some(pinned) => drop(self.baseline.update(
                ctx,
                (pinned.revision(), pinned.moment(), filter.clone()),
                pinned.size(),
                || {
                    let (pinned, filter) = (pinned.clone(), filter.clone());
                    move || order::baseline(&pinned, &filter)
                },
            )),
            None => self.baseline = Latest::default(),
        }
        (is_arranged, is_summed)
    }

    /// Shows differences from `pinned`, if there is one. Returns the row that was clicked.
    pub fn show(&mut self, ui: &mut Ui, source: &S, pinned: Option<&S>, marks: Marks) -> Option<u32> {
        let (is_arranged, is_summed) = self.update(ui.ctx(), source, pinned);
        let rows = self.rows.value().cloned().unwrap_or_default();
        let mut columns = source.columns();
        let room = ui.available_rect_before_wrap();
        fit(&mut columns, room.width(), pinned.is_some());
        let scroll_to =
            (is_arranged && std::mem::replace(&mut self.revealed, marks.reveal) != marks.reveal && !self.was_clicked)
                .then(|| rows.iter().position(|row| Some(*row) == marks.reveal))
                .flatten();

        let (mut clicked, mut sorted) = (None, None);
        let totals = self.totals.value().map_or(&[][..], Vec::as_slice);
        let baseline = pinned.zip(self.baseline.value());
        egui::ScrollArea::horizontal().id_salt(self.name).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 0.0);
            ui.spacing_mut().interact_size.y = 16.0;
            // Widths that the user has dragged last until the columns or the room for them change.
            let layout = Vec::from_iter(columns.iter().map(|column| column.width as u32));
            let mut table = TableBuilder::new(ui)
                .id_salt((self.name, layout))
                .striped(true)
                .resizable(true)
                .sense(Sense::click())
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .animate_scrolling(false)
                .cell_margin(egui::Margin::symmetric(GAP as i8 / 2, 0))
                .cell_layout(Layout::left_to_right(Align::Center));
            for column in &columns {
                table = table.column(egui_extras::Column::initial(column.width).at_least(30.0).clip(true));
            }
            if let Some(row) = scroll_to {
                table = table.scroll_to_row(row, Some(Align::Center));
            }
            let table = table.header(2.0 * HEADER_LINE + 4.0, |mut header| {
                for (index, column) in columns.iter().enumerate() {
                    header.col(|ui| {
                        let [top, bottom] = [0.0, HEADER_LINE].map(|down| {
                            Rect::from_min_size(
                                ui.max_rect().min + vec2(0.0, down),
                                vec2(ui.max_rect().width(), HEADER_LINE),
                            )
                        });
                        if within(ui, top, |ui| title(ui, column, self.sort)) {
                            sorted = Some(column.clone());
                        }
                        within(ui, bottom, |ui| {
                            ui.multiply_opacity(if is_summed { 1.0 } else { 0.6 });
                            if index == 0 {
                                let shown = text::counted(rows.len() as u64, "row");
                                widgets::line(
                                    ui,
                                    RichText::new(if is_arranged { shown } else { "Working…".into() }).weak(),
                                );
                            } else if let Some(total) = total_of(totals, column.field) {
                                let before =
                                    baseline.and_then(|(_, baseline)| total_of(&baseline.totals, column.field));
                                total.sum.clone().show(ui, before.map(|before| before.sum.clone()));
                            }
                        });
                    });
                }
            });
            table.body(|body| {
                body.rows(ROW_HEIGHT, rows.len(), |mut line| {
                    let row = rows[line.index()];
                    let before = baseline
                        .map(|(pinned, baseline)| (pinned, baseline.counterpart(pinned, row, source.identity(row))));
                    line.set_selected((marks.is_selected)(row));
                    for column in &columns {
                        line.col(|ui| {
                            let cell = source.cell(row, column.field);
                            let most = total_of(totals, column.field).map_or(0, |total| total.most);
                            column.kind.paint_bar(ui, ui.max_rect().shrink2(vec2(0.0, 3.0)), &cell, most);
                            let before = before.and_then(|(pinned, counterpart)| match counterpart {
                                Counterpart::Row(row) => Some(pinned.cell(row, column.field)),
                                Counterpart::New => Some(cell.with_amount(0)),
                                Counterpart::Unknown => None,
                            });
                            cell.show(ui, before);
                        });
                    }
                    if line.response().clicked() {
                        clicked = Some(row);
                    }
                });
            });
        });
        if is_arranged && rows.is_empty() {
            let text = if self.filter.is_empty() {
                format!("There are no {} to list.", self.name)
            } else {
                "Nothing matches the filter.".into()
            };
            ui.put(room.with_min_y(room.top() + 2.0 * HEADER_LINE), egui::Label::new(RichText::new(text).weak()));
        }
        if let Some(Column { field, kind, .. }) = sorted {
            let again = self.sort.filter(|sort| sort.field == field);
            self.sort_by(field, again.map_or(matches!(kind, Kind::Amount(_)), |sort| !sort.is_descending));
            ui.ctx().request_repaint();
        }
        self.was_clicked = clicked.is_some();
        clicked
    }
}

const GAP: f32 = 10.0;
const HEADER_LINE: f32 = 18.0;

/// Shares the spare width, or the lack of it, among the columns of words; failing those, among all.
fn fit<F>(columns: &mut [Column<F>], room: f32, has_changes: bool) {
    let is_amount = |column: &&mut Column<F>| has_changes && matches!(column.kind, Kind::Amount(_));
    columns.iter_mut().filter(is_amount).for_each(|column| column.width += 22.0);
    let spare = room - 2.0 - columns.iter().map(|column| column.width + GAP).sum::<f32>();
    let has_words = columns.iter().any(|column| column.kind == Kind::Words);
    let stretches = |column: &Column<F>| column.kind == Kind::Words || !has_words;
    let stretching: f32 = columns.iter().filter(|column| stretches(column)).map(|column| column.width).sum();
    let scale = (1.0 + spare / stretching).max(0.7);
    columns
        .iter_mut()
        .filter(|column| stretches(column))
        .for_each(|column| column.width = (column.width * scale).floor());
}

fn total_of<F: PartialEq>(totals: &[Total<F>], field: F) -> Option<&Total<F>> {
    totals.iter().find(|total| total.field == field)
}

fn within<R>(ui: &mut Ui, rect: Rect, add: impl FnOnce(&mut Ui) -> R) -> R {
    add(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)))
}

/// Returns whether it was clicked.
fn title<F: PartialEq>(ui: &mut Ui, column: &Column<F>, sort: Option<Sort<F>>) -> bool {
    let sort = sort.filter(|sort| sort.field == column.field);
    let ink = if sort.is_some() { colors(ui).accent } else { colors(ui).text };
    let whole = ui.interact(ui.max_rect(), ui.next_auto_id().with("sort"), Sense::click());
    whole.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Sort by {}", column.title)));
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if let Some(sort) = sort {
            ui.label(
                RichText::new(if sort.is_descending { icon::ARROW_DOWN } else { icon::ARROW_UP }).small().color(ink),
            );
        }
        widgets::line(ui, RichText::new(&column.title).font(theme::bold(11.0)).color(ink));
    };
    if matches!(column.kind, Kind::Amount(_)) {
        widgets::from_right(ui, |ui| {
            ui.add_space(Cell::INSET);
            add(ui)
        })
    } else {
        add(ui)
    }
    whole.explained(column.term).clicked()
}
