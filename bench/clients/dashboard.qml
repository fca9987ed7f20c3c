// A page of cards with text, gradients, rotated clips, layers and curves. It moves by frames, not by the clock.
import QtQuick
import QtQuick.Shapes

Window {
    id: page
    property int frame: 0
    width: 1024
    height: 720
    visible: true
    onAfterAnimating: frame++
    onFrameSwapped: update()

    Rectangle {
        anchors.fill: parent
        gradient: Gradient {
            GradientStop { position: 0; color: "#20304a" }
            GradientStop { position: 1; color: "#0d1118" }
        }
    }

    component Card: Rectangle {
        id: card
        required property int index
        width: 184
        height: 156
        radius: 12
        color: Qt.hsla(index / 20, 0.5, 0.4, 0.85)
        border { color: "white"; width: 2 }
        rotation: 4 * Math.sin(page.frame / 9 + index)
        clip: index % 3 == 0
        layer.enabled: index % 5 == 1
        layer.smooth: true

        Shape {
            ShapePath {
                strokeColor: "white"
                strokeWidth: 3
                fillColor: "#50ffffff"
                startX: 10
                startY: 140
                PathCubic { x: 174; y: 140; control1X: 50; control1Y: 20 + 4 * card.index; control2X: 120; control2Y: 130 }
            }
        }
        Rectangle {
            x: 90 + 80 * Math.sin(page.frame / 13 + card.index)
            y: 70
            width: 36
            height: 36
            radius: 18
            color: "#c0ffd040"
        }
        Text {
            x: 12
            y: 8
            color: "white"
            font { family: "DejaVu Sans"; pixelSize: 17 }
            text: "Sensor " + card.index + "\nreading " + page.frame * (card.index + 3) % 1000
        }
    }

    Grid {
        anchors.centerIn: parent
        columns: 5
        spacing: 16
        Repeater {
            model: 20
            Card {}
        }
    }
}
