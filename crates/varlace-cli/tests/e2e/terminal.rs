//! On a terminal, a command does the same with masking as without.

use nix::sys::termios::LocalFlags;

use crate::processes::WAYS_TO_RUN;
use crate::sandbox::{Sandbox, succeed};
use crate::screen::Screen;
use crate::servers::wait_until;

/// Prints `started`, and does nothing more.
const SLEEPER: &str = "sh -c 'echo started; exec sleep 100'";

fn screen(shop: &Sandbox, run: &str) -> Screen {
    let mut bash = shop.program("bash");
    bash.env("RUN", run);
    Screen::open(bash)
}

/// Plays `scene` without masking and with it. `$RUN` is how to run a command.
fn both_ways(scene: impl Fn(&Sandbox, &mut Screen)) {
    for run in WAYS_TO_RUN {
        println!("with {run}");
        let shop = Sandbox::shop();
        shop.ok("set web STRIPE_KEY sk_test_4eXq9Lm2Rt7Vb1Nc");
        let mut screen = screen(&shop, run);
        let modes = screen.ask("stty -g");
        scene(&shop, &mut screen);
        assert_eq!(screen.ask("stty -g"), modes);
    }
}

#[test]
#[ignore = "needs bash"]
fn the_command_has_a_terminal_of_the_same_size_and_modes() {
    both_ways(|_, screen| {
        let modes = screen.ask("stty -g");
        let script = "[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && stty size <&1 && stty -g <&2";
        assert_eq!(screen.ask(&format!("$RUN sh -c '{script}'")), format!("30 111\r\n{modes}"));
        assert_eq!(screen.ask(r"$RUN printf 'a\nb\r\nc\r'"), "a\r\nb\r\r\nc\r");
        assert_eq!(screen.ask("$RUN sh -c '[ -t 2 ] && [ ! -t 1 ] && echo so' | cat"), "so\r\n");

        let script = "trap \"stty size <&1\" WINCH; echo started; while sleep 0.05; do :; done";
        screen.enter(&format!("$RUN sh -c '{script}'"));
        screen.expect("started");
        screen.resize(40, 90);
        screen.expect("40 90");
        screen.press("\x03");
        screen.prompt();
    });
}

#[test]
#[ignore = "needs bash and make"]
fn ctrl_c_stops_the_calling_script() {
    both_ways(|shop, screen| {
        shop.write("script", format!("$RUN {SLEEPER}; touch deployed"));
        // The process that sleeps says so itself, or Ctrl-C could come before it is forked.
        let sibling = "b:\n\t@sh -c 'echo sibling >sibling; exec sleep 100'; touch deployed";
        shop.write("Makefile", format!("all: a b\na:\n\t@$(RUN) {SLEEPER}\n{sibling}\n"));
        for caller in ["bash script", "sh script", "make -j2"] {
            screen.enter(caller);
            screen.expect("started");
            wait_until("the sibling", || caller != "make -j2" || shop.path("sibling").exists());
            screen.press("\x03");
            screen.prompt();
            let after = screen.ask("echo $?; ls | grep deployed");
            // With or without varlace, make sometimes reports its children's failure instead.
            assert!(
                after == "130\r\n" || after == "2\r\n" && caller == "make -j2",
                "{caller}: {after}"
            );
        }
    });
}

#[test]
#[ignore = "needs bash and python3"]
fn ctrl_c_reaches_the_command_once() {
    both_ways(|shop, screen| {
        let program = "import signal, time\nseen = []\nsignal.signal(2, lambda *_: seen.append(1))\n\
                       print('started')\nwhile not seen: time.sleep(0.01)\ntime.sleep(0.3)\nprint('got', len(seen))";
        shop.write("count.py", program);
        screen.enter("$RUN python3 count.py; echo status $?");
        screen.expect("started\r\n");
        screen.press("\x03");
        assert!(screen.prompt().ends_with("got 1\r\nstatus 0\r\n"));
    });
}

#[test]
#[ignore = "needs bash"]
fn ctrl_z_suspends_and_fg_resumes() {
    both_ways(|_, screen| {
        screen.enter("$RUN sh -c 'echo started; read x; echo got $x'");
        screen.expect("started\r\n");
        for _ in 0..2 {
            screen.press("\x1a");
            assert!(screen.prompt().contains("Stopped"));
            assert_eq!(screen.ask("echo $?"), "148\r\n");
            screen.enter("fg");
            screen.expect("\r\n");
            wait_until("the job to go on", || screen.has_running_job());
        }
        assert_eq!(screen.ask("this"), "got this\r\n");
    });
}

#[test]
#[ignore = "needs bash"]
fn a_prompt_on_dev_tty_gets_its_answer() {
    both_ways(|_, screen| {
        screen.enter("echo data | $RUN sh -c 'printf Name:; read x </dev/tty; echo $x $(cat)'");
        screen.expect("Name:");
        assert_eq!(screen.ask("answer"), "answer data\r\n");
    });
}

#[test]
#[ignore = "needs bash"]
fn what_is_typed_ahead_goes_to_the_shell() {
    both_ways(|_, screen| {
        screen.enter("$RUN sh -c 'echo started; sleep 1'");
        screen.expect("started\r\n");
        screen.enter("echo $((6 * 7))");
        screen.prompt();
        assert_eq!(screen.prompt(), "42\r\n");
    });
}

#[test]
#[ignore = "needs bash"]
fn overlapping_runs_leave_the_terminal_as_it_was() {
    both_ways(|shop, screen| {
        let after = |file: &str| format!("until [ -e {file} ]; do sleep 0.05; done");
        let first = format!("$RUN sh -c 'touch first; {}' </dev/tty", after("second"));
        let second = format!("$RUN sh -c 'touch second; {}; echo both'", after("gone"));
        shop.write("script", format!("({first}; touch gone) & {}; {second}", after("first")));
        assert_eq!(screen.ask("sh script"), "both\r\n");
    });
}

#[test]
#[ignore = "needs bash"]
fn a_job_outlives_the_command() {
    both_ways(|shop, screen| {
        let job = "until [ -e go ]; do sleep 0.05; done; echo late $TOKEN.";
        assert_eq!(screen.ask(&format!("$RUN sh -c '({job}) & echo early'")), "early\r\n");
        shop.write("go", "");
        let late = screen.expect(".\r\n");
        let is_masked = !screen.ask("echo $RUN").contains("--no-mask");
        assert_eq!(late, if is_masked { "late ***" } else { "late tulip-4471" });
    });
}

#[test]
#[ignore = "needs bash and node"]
fn prompts_and_typing_show_at_once() {
    both_ways(|_, screen| {
        screen.enter("$RUN sh -c 'printf \"Type yes\"; read x'");
        screen.expect("Type yes");
        screen.ask("");

        screen.enter("$RUN node");
        screen.expect("> ");
        for key in ["'", "s", "k", "'"] {
            screen.press(key);
            screen.expect(key);
        }
        screen.press(".repeat(2)\r");
        screen.expect("'sksk'");
        screen.expect("> ");
        screen.press("\x04");
        screen.prompt();
    });
}

#[test]
#[ignore = "needs bash and python3"]
fn a_curses_program_gets_its_keys_and_can_be_suspended() {
    both_ways(|shop, screen| {
        let program = "import curses, os\ndef ask(window):\n  window.addstr('Key?')\n  window.refresh()\n  os.write(1, b'Drawn')\n  return window.getkey()\n\
                       print('got', curses.wrapper(ask))";
        shop.write("ask.py", program);
        screen.enter("$RUN python3 ask.py");
        // While it draws, curses ignores Ctrl-Z.
        screen.expect("Drawn");
        screen.press("\x1a");
        // It leaves the alternate screen before the shell speaks.
        assert!(screen.expect("Stopped").contains("\x1b[?1049l"));
        screen.prompt();
        screen.enter("fg");
        screen.expect("Key?");
        screen.wait_until_off(LocalFlags::ICANON);
        screen.press("x");
        assert!(screen.prompt().ends_with("got x\r\n"));
    });
}

#[test]
#[ignore = "needs bash and less"]
fn a_pager_gets_its_keys() {
    both_ways(|_, screen| {
        screen.enter("LESS= LESSHISTFILE=- $RUN sh -c 'seq 1001 1100 | less'");
        screen.expect("1029");
        screen.press("G");
        screen.expect("1100");
        screen.press("q");
        screen.prompt();
    });
}

#[test]
#[ignore = "needs bash and less"]
fn a_secret_is_masked_where_a_pager_wraps_it() {
    let shop = Sandbox::shop();
    let mut screen = screen(&shop, "varlace run web --");
    // The screen's edge falls in the middle of the token.
    screen.enter(r#"LESS= LESSHISTFILE=- $RUN sh -c 'printf "%0105d<$TOKEN>\n" 0 | less'"#);
    screen.expect("0<");
    assert_eq!(screen.expect(">"), "***");
}

#[test]
#[ignore = "needs bash"]
fn a_terminal_is_masked_quietly_and_a_pause_shows_little() {
    let shop = Sandbox::shop();
    succeed(&mut shop.varlace("set web LINES_2"), "a1\nb2");
    let mut screen = screen(&shop, "varlace run web --");
    let script = "echo \"$TOKEN $LINES_2\"; echo $TOKEN >&2";
    assert_eq!(screen.ask(&format!("$RUN sh -c '{script}'; echo $?")), "*** ***\r\n***\r\n0\r\n");
    assert_eq!(screen.ask("$RUN printenv TOKEN 2>/dev/null; echo $?"), "***\r\n0\r\n");

    screen.enter("$RUN sh -c 'printf tulip-447; until [ -e go ]; do sleep 0.05; done; echo 1'");
    screen.expect("tul");
    shop.write("go", "");
    assert_eq!(screen.prompt(), "***\r\n");
}

#[test]
#[ignore = "needs bash"]
fn true_values_need_reveal_and_prompts_hide_secrets() {
    let shop = Sandbox::shop();
    let mut screen = screen(&shop, "");
    for words in ["resolve web --format json", "get web TOKEN"] {
        let told = screen.ask(&format!("varlace {words}; echo $?"));
        assert!(told.contains("--reveal") && !told.contains("tulip") && told.ends_with("2\r\n"));
    }
    assert_eq!(screen.ask("varlace get web TOKEN --reveal"), "tulip-4471\r\n");

    shop.write("t.toml", "[inputs.WORD]\n[services.wiki.env]\nPIN = '${{ inputs.WORD }}'");
    for (words, prompt, service) in
        [("set web PIN", "web.PIN: ", "web"), ("install t.toml", "WORD: ", "wiki")]
    {
        screen.enter(&format!("varlace {words}"));
        screen.expect(prompt);
        screen.wait_until_off(LocalFlags::ECHO);
        screen.press("yes\r");
        assert!(!screen.prompt().contains("yes"));
        assert_eq!(shop.values(service)["PIN"], "yes");
        assert!(shop.ok(&format!("explain {service} PIN")).out.starts_with("***"));
    }
}
