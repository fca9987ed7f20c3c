"""A still GTK 4 window that uses most of the GL renderer's shaders, and is drawn again at every frame."""

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

CARDS = {
    "linear": "background: linear-gradient(45deg, crimson, gold, teal);",
    "radial": "background: radial-gradient(white, navy);",
    "conic": "background: conic-gradient(red, yellow, lime, blue, red); border-radius: 50%;",
    "shadow": "background: white; box-shadow: 4px 6px 12px black, inset 0 0 16px purple;",
    "turned": "background: orange; transform: rotate(12deg); border: 4px dashed black;",
    "blurred": "background: repeating-linear-gradient(black, white 12px); filter: blur(2px);",
    "tinted": "background: linear-gradient(red, blue); filter: hue-rotate(90deg); opacity: 0.7;",
    "blended": "background: linear-gradient(cyan, white), linear-gradient(90deg, yellow, red);"
    "background-blend-mode: multiply; text-shadow: 2px 2px 3px white;",
}


def style(window: Gtk.Window) -> None:
    sheet = "flowboxchild > label { min-width: 130px; min-height: 130px; margin: 14px; border-radius: 16px; }"
    sheet += "".join(f".{name} {{ {rules} }}" for name, rules in CARDS.items())
    provider = Gtk.CssProvider()
    provider.load_from_data(sheet.encode())
    Gtk.StyleContext.add_provider_for_display(window.get_display(), provider, Gtk.STYLE_PROVIDER_PRIORITY_APPLICATION)


def contents() -> Gtk.Box:
    cards = Gtk.FlowBox(min_children_per_line=4, max_children_per_line=4, selection_mode=Gtk.SelectionMode.NONE)
    for name in CARDS:
        cards.append(Gtk.Label(label=name, css_classes=[name]))
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12)
    for widget in (
        Gtk.Button(label="A button", css_classes=["suggested-action"]),
        Gtk.CheckButton(label="A check button", active=True),
        Gtk.Switch(active=True, halign=Gtk.Align.START),
        Gtk.ProgressBar(fraction=0.4, show_text=True),
        Gtk.Scale(adjustment=Gtk.Adjustment(value=70, upper=100)),
        cards,
    ):
        column.append(widget)
    return column


def redraw(window: Gtk.Window, clock: object) -> bool:
    """GTK draws only what has changed, so the opacity changes by too little to see."""
    child = window.get_child()
    child.set_opacity(254 / 255 if child.get_opacity() == 1 else 1)
    return True


def main() -> None:
    window = Gtk.Window(child=contents(), decorated=False, can_focus=False)
    Gtk.Settings.get_default().props.gtk_enable_animations = False
    style(window)
    window.add_tick_callback(redraw)
    window.present()
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
