//! The scripts that let a shell complete the command line.

use crate::program::run;

#[test]
fn each_shells_script_has_the_subcommands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let outcome = run(".", &format!("completions {shell}"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
        assert!(["render", "worst-spot"].iter().all(|word| outcome.stdout.contains(word)), "{shell}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_a_subcommand_an_option_and_a_value() {
    let script = run(".", "completions bash").stdout;
    for (line, expected) in [("rep", "report"), ("report --wor", "--worst-spot"), ("render --cameras pl", "players")] {
        let press_tab = r#"COMP_WORDS=(drawscope "$@") COMP_CWORD=$#
            _drawscope drawscope "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
            echo "${COMPREPLY[*]}""#;
        let mut bash = std::process::Command::new("bash");
        let outcome = crate::program::Outcome::of(
            bash.args(["-c", &format!("{script}\n{press_tab}"), "bash"]).args(line.split(' ')),
        );
        assert_eq!(outcome.stdout.trim(), expected, "{}", outcome.stderr);
    }
}
