//! What the program refuses, warns of, and leaves alone.

use super::*;

#[test]
fn mistakes_name_their_cause() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("bad.asp"), b"BMSH\x02\x03\0\0").unwrap();
    fs::write(home.path().join("packed.gas"), Vec::from_iter((0..=255).cycle().take(4000)))
        .unwrap();
    for (line, cause) in [
        ("asp subsets mainmneu --demo", "did you mean m_gui_fe_m_mn_3d_mainmenu"),
        ("prs info sp2mm --demo", "could be any of"),
        ("asp subsets bad.asp", "bad.asp: BMSH at 0x8: cut short"),
        ("frame xx --demo", "no state xx; it has mm, sp"),
        ("frame cd --from mm --demo", "reached from sng, lm"),
        ("frame mm --hide leftside:9 --demo", "leftside has no subset 9"),
        ("frame mm --hover button_exti --demo", "did you mean button_exit"),
        ("frame mm --scale 0 --demo", "the scale must be"),
        ("frame mm --open nowhere", "nowhere: "),
        ("frame mm --open .", "add --demo"),
        ("tank list bad.asp", "not a tank"),
        ("shto", "did you mean shot"),
        ("shot mm --demo -o a.JPG", "end the name in .png"),
        ("export gltf logo --demo -o a.gltf", "end the name in .glb"),
        ("gas dump packed.gas", "packed.gas: it is binary data"),
        ("asp subsets no/such.asp --demo", "no/such.asp, on disk or in the sources"),
    ] {
        let said = stderr(home.path(), 2, line);
        assert!(said.contains(cause), "{line}: {said}");
    }
    assert!(stderr(home.path(), 1, "check bad.asp").is_empty());
    for (line, warning) in [
        ("frame mm --demo --without Foo", "no source Foo to leave out"),
        ("export gltf heromenu mainmenu_sp2sng --demo -o a.glb", "% of the bones of"),
    ] {
        let said = stderr(home.path(), 0, line);
        assert!(said.contains(warning), "{line}: {said}");
    }
}

#[test]
fn numbers_that_mean_nothing_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("v.toml"), "version=1\n[view]\ntime=nan").unwrap();
    for (line, cause) in [
        ("frame --demo --view v.toml", "v.toml: line 3: a number must be finite"),
        ("prs compare a b NaN", "finite"),
        ("frame mm --demo --t 1e7", "the limit of 1000000"),
    ] {
        assert!(stderr(dir.path(), 2, line).contains(cause), "{line}");
    }
}

#[test]
fn what_was_not_measured_does_not_pass() {
    let dir = tempfile::tempdir().unwrap();
    let receipt = |measure| {
        format!(
            "[[receipt]]\nname='a'\nbasis='bytes'\nexpect=0\nmeasure={{mesh='mainmenu',{measure}}}\n"
        )
    };
    let receipts = ["kind='triangles',subset=999", "kind='weight_share',subset=0,bone='gone'"];
    fs::write(dir.path().join("r.toml"), format!("version=1\n{}", receipts.map(receipt).concat()))
        .unwrap();
    let said =
        String::from_utf8(run(dir.path(), 1, &words("verify r.toml --demo")).stdout).unwrap();
    assert!(said.contains("0 pass, 2 fail") && said.contains("has no subset 999"), "{said}");
    demo(dir.path(), "shot mm -o a.png");
    let said = stderr(dir.path(), 2, "compare mm a.png --demo --ignore 0,0,800,600");
    assert!(said.contains("nothing was compared"), "{said}");
}

#[test]
fn a_view_opens_with_a_warning_for_each_key_that_does_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let view = "version=1\n[view.overrides]\nvariants={labels='subset',label='subsets'}\n\
        edits.hide=['nosuch:2','leftside:77','leftside:2']\nrows.zz.shadows='off'";
    fs::write(dir.path().join("v.toml"), view).unwrap();
    let said = stderr(dir.path(), 0, "frame --demo --view v.toml");
    assert_eq!(said.matches("warning: v.toml: ").count(), 5, "{said}");
    for key in ["variants.labels ", "variants.label ", "nosuch:2", "leftside:77", "zz"] {
        assert!(said.contains(key), "{key}: {said}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs names that differ only in case")]
fn packing_names_each_file_that_it_leaves_out_on_linux() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["art/A.gas", "art/a.gas", "maps/inner.dsres", ".git/config"] {
        let path = dir.path().join("mod").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    let said = json(dir.path(), 0, &words("tank pack mod -o m.dsres"))["left_out"].to_string();
    let names = ["a.gas", "only in case", "inner.dsres", ".git", "it is hidden"];
    assert!(names.iter().all(|name| said.contains(name)), "{said}");
    assert_eq!(json(dir.path(), 0, &words("tank pack mod -o m.dsres --force"))["written"], 1);
}

#[test]
fn no_output_replaces_an_input() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    fs::create_dir(dir.join("mod")).unwrap();
    fs::write(dir.join("mod/a.gas"), "[a] { }").unwrap();
    for line in
        ["shot mm -o a.png --save-view v.toml", "machine -o m.toml", "tank pack mod -o my.dsres"]
    {
        demo(dir, line);
    }
    fs::hard_link(dir.join("a.png"), dir.join("link.png")).unwrap();
    for (input, line) in [
        ("a.png", "compare mm a.png -o a.png"),
        ("a.png", "compare mm a.png -o mod/../link.png"),
        ("a.png", "compare mm a.png --save-view ./a.png"),
        ("m.toml", "frame mm --machine m.toml --save-view m.toml"),
        ("v.toml", "shot --view v.toml -o v.toml"),
        ("my.dsres", "--open my.dsres shot mm -o my.dsres"),
        ("mod/a.gas", "tank pack mod -o mod/a.gas --force"),
    ] {
        let before = fs::read(dir.join(input)).unwrap();
        assert!(
            stderr(dir, 2, &format!("{line} --demo")).contains("which this command reads"),
            "{line}"
        );
        assert!(fs::read(dir.join(input)).unwrap() == before, "{line}");
    }
    demo(dir, "shot sp -o a.png");
}

#[test]
fn a_killed_extraction_leaves_no_short_file_under_its_name() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    let size = 96 << 20;
    fs::create_dir(dir.join("mod")).unwrap();
    fs::File::create(dir.join("mod/big.bin")).unwrap().set_len(size).unwrap();
    run(dir, 0, &words("tank pack mod -o t.dsres --all"));
    let written = || dir.join("out").read_dir().map_or(0, Iterator::count);
    let mut child = command(dir, &words("tank extract t.dsres -o out")).spawn().unwrap();
    while written() == 0 && child.try_wait().unwrap().is_none() {}
    child.kill().and_then(|()| child.wait()).unwrap();
    let length = || dir.join("out/big.bin").metadata().ok().map(|file| file.len());
    assert!(length().is_none_or(|length| length == size));
    command(dir, &words("tank extract t.dsres -o out")).output().unwrap();
    assert_eq!((length(), written()), (Some(size), 1));
}

#[test]
fn an_output_that_is_not_as_we_wrote_it_is_kept_beside_the_new_one() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pinned/two-screens.toml"),
        dir.join("two.toml"),
    )
    .unwrap();
    for (output, line) in [
        ("a.png", "shot mm --size SIZE -o a.png"),
        ("v.toml", "frame mm --size SIZE --save-view v.toml"),
        ("b/README.txt", "export bundle --machine two.toml --size SIZE -o b"),
    ] {
        let said = |size| stderr(dir, 0, &format!("{} --demo", line.replace("SIZE", size)));
        assert_eq!([said("8x6"), said("16x12")], ["", ""], "our own output is simply replaced");
        fs::write(dir.join(output), "my work").unwrap();
        assert!(said("8x6").contains(".bak"), "{line}");
        assert_eq!(fs::read(dir.join(format!("{output}.bak"))).unwrap(), b"my work");
        assert_ne!(fs::read(dir.join(output)).unwrap(), b"my work");
    }
}

#[test]
fn a_node_with_no_triangles_gives_an_empty_picture() {
    let dir = tempfile::tempdir().unwrap();
    let header = [7u32, 0, 0, 0, 0, 0, 1].map(u32::to_le_bytes).concat();
    fs::write(
        dir.path().join("x.sno"),
        [b"SNOD", &header[..], &[0; 56], b"a\0", &[0; 12]].concat(),
    )
    .unwrap();
    run(dir.path(), 0, &words("shot --model x.sno -o x.png"));
    let picture = image::open(dir.path().join("x.png")).unwrap().into_rgba8();
    assert!(picture.pixels().all(|pixel| pixel == picture.get_pixel(0, 0)));
}

#[test]
fn without_ffmpeg_a_film_is_refused_with_how_to_get_it() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("walk.mp4"), "a film").unwrap();
    let mut asked = command(dir.path(), &["match", "walk.mp4", "--demo"]);
    let output = asked.env("SIEGESCOPE_FFMPEG", "no-such-program").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2)
            && said.contains("walk.mp4")
            && said.contains("install ffmpeg"),
        "{said}"
    );
}
