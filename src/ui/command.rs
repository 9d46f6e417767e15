//! The one table of commands, behind the menus, the shortcuts and the sheet that lists them.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Intent, Intents};

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($name:ident $label:literal $($modifiers:ident $key:ident)?;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
        pub enum Command { $($name),+ }

        impl Command {
            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label),+ }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $(Self::$name => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?),+ }
            }
        }
    };
}

commands! {
    Open "Open…" CTRL O;
    OpenPath "Open by Path…" CTRL L;
    AddLevel "Add Level…" CTRL_SHIFT O;
    Reload "Reload" CTRL R;
    OpenSetup "Open Setup…";
    SaveSetup "Save Setup…" CTRL S;
    OpenBudget "Open Budget…";
    Screenshot "Save Screenshot…" BARE F12;
    ExportTrace "Export Trace…";
    Quit "Quit" CTRL Q;
    Undo "Undo" CTRL Z;
    Redo "Redo" CTRL_SHIFT Z;
    Duplicate "Duplicate" CTRL D;
    Delete "Delete" BARE Delete;
    Hide "Hide" BARE H;
    Isolate "Isolate" BARE I;
    ShowAll "Show All" SHIFT H;
    Deselect "Deselect" BARE Escape;
    ChooseSky "Choose Sky Light…";
    FrameSelection "Frame Selection" BARE F;
    FrameAll "Frame All" SHIFT F;
    Play "Play or Pause" BARE Space;
    Freeze "Freeze Culling" CTRL_SHIFT F;
    Pin "Pin Baseline" BARE B;
    Unpin "Clear Baseline" SHIFT B;
    ResetTotals "Reset Rebuild Totals";
    Sweep "Sweep 1 to 8 Views";
    Console "Console" BARE Backtick;
    Shortcuts "Shortcuts" BARE F1;
}

impl Command {
    /// The command whose shortcut was just pressed.
    pub fn pressed(ctx: &egui::Context, is_typing: bool) -> Option<Self> {
        let shortcuts =
            <Self as strum::VariantArray>::VARIANTS.iter().filter_map(|command| Some((*command, command.shortcut()?)));
        let mut live = Vec::from_iter(shortcuts.filter(|(command, shortcut)| {
            let is_text_key = !shortcut.modifiers.command || matches!(command, Self::Undo | Self::Redo);
            !(is_typing && is_text_key)
        }));
        // egui lets a shortcut match with Shift held as well.
        live.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        ctx.input_mut(|input| live.into_iter().find(|(_, shortcut)| input.consume_shortcut(shortcut)))
            .map(|(command, _)| command)
    }

    pub fn menu_item(self, ui: &mut Ui, is_enabled: bool, intents: &mut Intents) {
        let shortcut = self.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
        let item = ui.add_enabled(is_enabled, Button::new(self.label()).shortcut_text(shortcut));
        if item.accessible_name(self.label()).clicked() {
            intents.push(Intent::Run(self));
            ui.close();
        }
    }
}
