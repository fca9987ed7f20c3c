"""Describes every entry point's parameters for wild.c: generate_commands.py GL_XML ENTRY_POINTS_C OUT_C.

A value that says how much of the caller's own memory there is, or how much work to do, is kept small: a wrong one is
the application's fault, and a large one is merely slow. All others may be anything."""

import re
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

SKIPPED = re.compile(r"glBegin|glDebugMessageCallback|glMultiMode\w+")  # wild.c has its own glBegin
ALL_SMALL = re.compile(r"gl(PixelStore.|Map[12].|Dispatch\w+|DrawMeshTasks(NV|EXT)|TransformFeedback\w+NV)")
TAKES_ANY_RECTANGLE = re.compile(r"gl(Readn?Pixels|DrawPixels|Bitmap)")
EXTENTS = re.compile(r"(src)?([Ww]idth|[Hh]eight|[Dd]epth)|samples|levels|stride|bufSize|imageSize")
NAMES = re.compile(r"\w*(texture|[bB]uffer|program|shader|Name|[oO]bj)|array|id|list|name|object|pipeline|sampler|xfb")
VALUES = re.compile(r"v\d?|values?|params?|basevertex|first|indices|strides|locations")
# The parameter that becomes an offset when a buffer is bound, and where.
OFFSETS = {
    "pointer": "GL_ARRAY_BUFFER",
    "indices": "GL_ELEMENT_ARRAY_BUFFER",
    "indirect": "GL_DRAW_INDIRECT_BUFFER",
    "pixels": "GL_PIXEL_PACK_BUFFER",
}


def pointer_kind(name, type_name):
    if not type_name.startswith("const"):
        return "OUT"
    if "char" in type_name:
        return "TEXTS" if type_name.count("*") > 1 else "TEXT"
    if "ptr" in type_name or type_name.count("*") > 1:
        return "OFFSETS"
    for word, kind in ("float", "FLOATS"), ("double", "DOUBLES"), ("enum", "ENUMS"):
        if word in type_name:
            return kind
    if re.search(r"GLu?int\b|GLsizei", type_name):
        return "INTEGERS" if VALUES.fullmatch(name) else "COUNTS"
    return "BYTES"


def kind_of(command, name, type_name):
    if "*" in type_name:
        is_offset = name in OFFSETS and re.fullmatch(r"(const )?(void|GLboolean) \*", type_name)
        return "OFFSET" if is_offset else pointer_kind(name, type_name)
    if type_name == "GLenum" or name == "internalformat":
        return "ENUM"
    if command.startswith("glEvalMesh"):
        return "NAME"
    if ALL_SMALL.fullmatch(command) and (type_name in ("GLint", "GLuint") or "PixelStore" in command):
        return "COUNT"
    if type_name in ("GLfloat", "GLdouble"):
        return "REAL"
    if type_name == "GLsizei":
        return "EXTENT" if EXTENTS.fullmatch(name) and not TAKES_ANY_RECTANGLE.fullmatch(command) else "COUNT"
    if type_name in ("GLintptr", "GLsizeiptr"):
        return "BUFFER_SIZE" if re.search("Buffer(Data|Storage)", command) else "OFFSET"
    if (type_name in ("GLuint", "GLhandleARB") and NAMES.fullmatch(name)) or type_name == "GLsync":
        return "USED_NAME" if command.endswith("OffsetEXT") else "NAME"
    if type_name == "GLbitfield":
        return "BITS"
    return "COUNT" if name.endswith("len") else "INTEGER"


def enum_groups(root):
    """Each group's values: only those that a version of GL has, unless it has none."""
    core = {each.attrib["name"] for each in root.iterfind("feature/require/enum")}
    members = defaultdict(list)
    for each in root.iterfind("enums/enum"):
        for group in each.get("group", "").split(","):
            members[group].append((each.attrib["name"] in core, int(each.attrib["value"], 0) & 0xFFFFFFFF))
    return {
        group: sorted({value for is_core, value in found if is_core} or {value for _, value in found})
        for group, found in members.items()
    }


def caller(number, types):
    """Commands of one signature share a function that unpacks their arguments."""
    values = [
        f"a[{i}].real" if each in ("GLfloat", "GLdouble") else f"({each})a[{i}].integer" for i, each in enumerate(types)
    ]
    cast = f"(void (*)({', '.join(types) or 'void'}))"
    return f"static void call_{number}(void (*f)(void), const wild_value *a) {{ ({cast}f)({', '.join(values)}); }}"


def parameters_of(element):
    for each in element.iterfind("param"):
        name, text = each.findtext("name"), "".join(each.itertext())
        yield name, text[: text.rindex(name)].strip(), each.get("group", "")


def main():
    xml, entry_points, out = map(Path, sys.argv[1:])
    root = ElementTree.parse(xml).getroot()
    present = set(re.findall(r'\{"(gl\w+)"', entry_points.read_text()))
    groups = enum_groups(root)
    signatures, used_groups, rows = {}, set(), []
    for element in root.iterfind("commands/command"):
        command = element.findtext("proto/name")
        if command not in present or element.find("alias") is not None or SKIPPED.fullmatch(command):
            continue
        described, target = [], "GL_NONE"
        for name, type_name, group in parameters_of(element):
            kind = kind_of(command, name, type_name)
            group = group if group in groups and kind in ("ENUM", "ENUMS", "BITS") else ""
            used_groups.add(group)
            described.append(f"{{WILD_{kind}, {len(groups[group])}, group_{group}}}")
            if kind in ("OFFSET", "OFFSETS") and name in OFFSETS:
                target = OFFSETS[name]
        number = signatures.setdefault(tuple(each[1] for each in parameters_of(element)), len(signatures))
        listed = f"(const wild_parameter[]){{{', '.join(described)}}}" if described else "NULL"
        rows.append(f'{{"{command}", call_{number}, {target}, {len(described)}, {listed}}},')
    lines = ['#include "safety/wild.h"']
    lines += [f"static const uint32_t group_{name}[] = {{{str(groups[name])[1:-1]}}};" for name in sorted(used_groups)]
    lines += [caller(number, types) for types, number in signatures.items()]
    lines += ["const wild_command wild_commands[] = {", *rows, "};", f"const size_t wild_command_count = {len(rows)};"]
    out.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
