// A ball bearing in a drilled flange, cut open: many differences of finely divided solids.
$fn = 96;
$vpr = [58, 0, 35];
$vpt = [0, 0, 2];
$vpd = 190;

module around(count, radius) {
    for (i = [0:count - 1]) rotate(i * 360 / count) translate([radius, 0, 0]) children();
}

module groove() {
    translate([0, 0, 10]) rotate_extrude(convexity = 2) translate([22, 0]) circle(5.2);
}

module wedge() {
    translate([0, -60, -1]) cube(60);
}

color("SteelBlue") difference() {
    union() {
        cylinder(h = 5, r = 50);
        cylinder(h = 18, r = 31);
    }
    translate([0, 0, -1]) cylinder(h = 20, r = 24.5);
    groove();
    around(16, 42) translate([0, 0, -1]) cylinder(h = 7, r = 3);
    around(16, 42) translate([0, 0, 3]) cylinder(h = 2.1, r1 = 3, r2 = 5);
    wedge();
}

color("Goldenrod") difference() {
    cylinder(h = 18, r = 19.5);
    translate([0, 0, -1]) cylinder(h = 20, r = 12);
    groove();
}

color("Silver") around(12, 22) translate([0, 0, 10]) sphere(5);

%translate([0, 0, -10]) cylinder(h = 45, r = 11.8);
