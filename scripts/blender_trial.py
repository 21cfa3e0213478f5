"""Takes creatures and the demo's menu through real Blender, with its default settings.

Untouched, an import must write nothing. Edited, the written files must pose within 2 mm of what
Blender shows, and lint must find no new fault. Our pose is read by exporting the written files and
bringing them into Blender again.

Usage: blender_trial.py PROGRAM [CORPUS]
       blender_trial.py PROGRAM --fixture OUT.glb
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from mathutils import Quaternion, Vector, kdtree

LIMIT_METRES = 0.002
MENU = {
    "backdrop": [],
    "leftside": ["flyin"],
    "rightside": ["open", "close"],
    "mainmenu": ["sp2sng"],
    "menubars": ["mm2sp"],
    "backbutton": ["b2pn"],
    "heromenu": ["begin"],
    "loadmap": ["down"],
    "logo": ["enter"],
}


@dataclass
class Subject:
    name: str
    sources: list[str]
    export: list[str]


def run(program: str, *words: str | Path) -> Any:
    done = subprocess.run([program, *words, "--json"], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.strip())
    return json.loads(done.stdout)


def faults_of(program: str, mod: Path, sources: list[str]) -> list[str]:
    findings = run(program, "lint", mod, *sources)["findings"]
    # The corpus lacks some of the art that its meshes name.
    return [it["message"] for it in findings if it["level"] == "error" and it["kind"] != "missing"]


def load(glb: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(glb))


def save(glb: Path) -> None:
    bpy.ops.export_scene.gltf(filepath=str(glb))


def armature() -> Any:
    return next(thing for thing in bpy.data.objects if thing.type == "ARMATURE")


def skinned() -> list[Any]:
    return [thing for thing in bpy.data.objects if thing.type == "MESH" and thing.vertex_groups]


def play(action: Any) -> None:
    data = armature().animation_data
    data.action = action
    data.action_slot = action.slots[0]


def edit() -> str | None:
    """Moves vertices, changes weights, and turns a bone throughout one action, which it names."""
    body = max(skinned(), key=lambda thing: len(thing.data.vertices))
    heights = sorted(vertex.co.z for vertex in body.data.vertices)
    middle, low = heights[len(heights) // 2], heights[len(heights) // 8]
    for vertex in body.data.vertices:
        if vertex.co.z > middle:
            vertex.co.x += 0.1 * (vertex.co.z - middle) + 0.01
        elif vertex.co.z < low and len(vertex.groups) == 2:
            vertex.groups[0].weight = vertex.groups[1].weight = 0.5
    if not bpy.data.actions:
        return None
    action = bpy.data.actions[0]
    play(action)
    group = body.vertex_groups[body.data.vertices[0].groups[0].group]
    bone = armature().pose.bones[group.name]
    first, last = (math.floor(frame) for frame in action.frame_range)
    turns = {}
    for frame in range(first, last + 1):
        bpy.context.scene.frame_set(frame)
        turns[frame] = bone.rotation_quaternion @ Quaternion((1, 0, 0), 0.3)
    path = bone.path_from_id("rotation_quaternion")
    curves = action.layers[0].strips[0].channelbags[0].fcurves
    for curve in [curve for curve in curves if curve.data_path == path]:
        curves.remove(curve)
    for frame, turn in turns.items():
        bone.rotation_quaternion = turn
        bone.keyframe_insert("rotation_quaternion", frame=frame)
    return str(action.name)


def poses(action: str | None, frames: list[int]) -> list[list[Vector]]:
    if action:
        play(bpy.data.actions[action])
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        things = [thing.evaluated_get(graph) for thing in skinned()]
        found.append([it.matrix_world @ vertex.co for it in things for vertex in it.data.vertices])
    return found


def farthest(points: list[Vector], others: list[Vector]) -> float:
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return float(max(tree.find(point)[2] for point in points))


def trial(program: str, subject: Subject, work: Path) -> float:
    """Gives the largest gap, in metres."""
    glb, mod = work / "subject.glb", work / "mod"
    mod.mkdir()
    run(program, "export", "gltf", *subject.export, *subject.sources, "-o", glb)
    load(glb)
    save(glb)
    run(program, "import", "gltf", glb, *subject.sources, "-o", mod)
    if written := [path.name for path in mod.rglob("*") if path.is_file()]:
        raise RuntimeError(f"untouched, it wrote {written}")

    action = edit()
    last = math.floor(bpy.data.actions[action].frame_range[1]) if action else 0
    frames = sorted({round(last * share / 5) for share in range(6)})
    shown = poses(action, frames)
    save(glb)
    files = run(program, "import", "gltf", glb, *subject.sources, "-o", mod)["files"]
    kinds = sorted(file["kind"] for file in files if file["change"] != "unchanged")
    if kinds != (["clip", "mesh"] if action else ["mesh"]):
        raise RuntimeError(f"edited, it wrote {kinds}")
    if faults := faults_of(program, mod, subject.sources):
        raise RuntimeError(f"lint: {faults[0]}")

    again = work / "again.glb"
    run(program, "export", "gltf", *subject.export, *subject.sources, "--open", mod, "-o", again)
    load(again)
    pairs = zip(shown, poses(action, frames), strict=True)
    return max(max(farthest(a, b), farthest(b, a)) for a, b in pairs)


def new_faces() -> None:
    bpy.context.view_layer.objects.active = skinned()[0]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")


def new_bone() -> None:
    bpy.context.view_layer.objects.active = armature()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature().data.edit_bones
    tail = bones.new("Tail")
    tail.head, tail.tail, tail.parent = (0, 0.1, 0.9), (0, 0.4, 0.9), bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    skinned()[0].vertex_groups.new(name="Tail").add(list(range(20)), 0.5, "REPLACE")


def new_action() -> None:
    armature().animation_data.action = None
    bone = armature().pose.bones[2]
    for frame in (1, 13):
        bone.rotation_quaternion = Quaternion((0, 1, 0), frame / 13)
        bone.keyframe_insert("rotation_quaternion", frame=frame)
    armature().animation_data.action.name = "a_c_demo_cw_fs0_bow"


def new_prop(name: str, has_a_grip: bool) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_cylinder_add(radius=0.1, location=(0, 0, 0.5), rotation=(0.2, 0, 0))
    prop = bpy.context.object
    prop.name = name
    material = bpy.data.materials.new("paint")
    if material.node_tree is None:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    picture = nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.new(f"b{name[1:]}", 16, 16)
    colour = nodes["Principled BSDF"].inputs["Base Color"]
    material.node_tree.links.new(picture.outputs["Color"], colour)
    prop.data.materials.append(material)
    if has_a_grip:
        bpy.ops.object.empty_add()
        bpy.context.object.name, bpy.context.object.parent = "grip", prop


def scaled_bone() -> None:
    play(bpy.data.actions[0])
    armature().pose.bones[2].scale = (2, 2, 2)
    armature().pose.bones[2].keyframe_insert("scale", frame=3)


def shape_key() -> None:
    skinned()[0].shape_key_add()
    skinned()[0].shape_key_add().data[0].co.x += 1


def five_weights() -> None:
    for group in skinned()[0].vertex_groups[:6]:
        group.add([0], 0.2, "REPLACE")


def moved_armature() -> None:
    armature().scale = (2, 2, 2)


# Each is done to the demo's sentry. It writes files of these kinds, or is refused in these words.
EDITS: list[tuple[str, Callable[[], None], list[str] | str]] = [
    ("new faces", new_faces, ["mesh"]),
    ("a new bone", new_bone, ["mesh"]),
    ("a new action", new_action, ["clip"]),
    ("a new weapon", lambda: new_prop("m_w_demo_club", True), ["mesh", "texture"]),
    ("a weapon with no grip", lambda: new_prop("m_w_demo_club", False), "needs a grip"),
    ("a name of Blender's", lambda: new_prop("Cylinder", False), "call it something like"),
    ("a scaled bone", scaled_bone, "clear its scale"),
    ("a shape key", shape_key, "shape keys"),
    ("five weights, which Blender cuts to four", five_weights, ["mesh"]),
    ("a scaled armature", moved_armature, "its armature has been"),
]


def outcome(program: str, change: Callable[[], None], work: Path) -> list[str] | str:
    glb, mod = work / "subject.glb", work / "mod"
    run(program, "export", "gltf", "--template", "clockwork_sentry", "--demo", "-o", glb)
    load(glb)
    change()
    save(glb)
    # A new file needs a naming key, and the demo has none.
    (work / "game/art").mkdir(parents=True)
    trees = ['A, Animations, ""', 'B, Bitmaps, ""', 'M, Meshes, ""']
    (work / "game/art/namingkey.nnk").write_text("".join(f"TREE = {tree}\n" for tree in trees))
    sources = ["--demo", "--open", str(work / "game")]
    try:
        files = run(program, "import", "gltf", glb, *sources, "-o", mod)["files"]
    except RuntimeError as error:
        return "it failed, and yet wrote" if mod.exists() else str(error)
    if faults := faults_of(program, mod, sources):
        return faults[0]
    return sorted(file["kind"] for file in files if file["change"] != "unchanged")


def subjects(program: str, corpus: Path | None) -> list[Subject]:
    found = [Subject(part, ["--demo"], [part, *clips]) for part, clips in MENU.items()]
    for name in ["clockwork_captain", "clockwork_champion"]:
        found.append(Subject(name, ["--demo"], ["--template", name]))
    if corpus is None:
        return found
    game = ["--open", str(corpus / "files/tanks/logic-text.dsres")]
    for rig in sorted(corpus.glob("files/rigs/*")):
        names = [path.stem for path in [*rig.glob("*.asp"), *sorted(rig.glob("a_*.prs"))]]
        found.append(Subject(rig.name, [*game, "--open", str(rig)], names))
    for mod in sorted(corpus.glob("files/mods/*")):
        sources = [*game, "--open", str(mod)]
        creatures = {path.stem.lower() for path in mod.rglob("m_c_*.asp")}
        for template in run(program, "template", "list", *sources)["templates"]:
            if (mesh := (template["model"] or "").lower()) in creatures:
                creatures.remove(mesh)
                found.append(Subject(template["name"], sources, ["--template", template["name"]]))
    return found


def write_fixture(program: str, out: Path) -> None:
    """The GLB that the tests keep: the demo's sentry and its attack, both edited."""
    figure = Path(__file__).parent.parent / "tests/pinned/figure.dsres"
    what = ["--template", "clockwork_sentry", "--chore", "attack", "--open", str(figure)]
    run(program, "export", "gltf", *what, "-o", out)
    load(out)
    edit()
    save(out)


def main() -> int:
    program, *rest = sys.argv[1:]
    if rest[:1] == ["--fixture"]:
        write_fixture(program, Path(rest[1]))
        return 0
    failures = 0
    for name, change, wanted in EDITS:
        with tempfile.TemporaryDirectory() as work:
            found = outcome(program, change, Path(work))
        has_passed = wanted in found if isinstance(wanted, str) else wanted == found
        failures += not has_passed
        print(f"{'passed' if has_passed else 'FAILED'} {name}: {found}", file=sys.stderr)
    for subject in subjects(program, Path(rest[0]) if rest else None):
        with tempfile.TemporaryDirectory() as work:
            try:
                gap = trial(program, subject, Path(work))
                has_passed, verdict = gap <= LIMIT_METRES, f"within {gap * 1000:.2f} mm"
            except RuntimeError as error:
                has_passed, verdict = False, str(error)
        failures += not has_passed
        print(f"{'passed' if has_passed else 'FAILED'} {subject.name}: {verdict}", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
