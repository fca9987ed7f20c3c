"""Four kinds of VTK scene, off screen, with VTK's default settings but where a scene is about one."""

import os
import sys
from typing import Any

import vtk
from timing import report
from vtkmodules.util.numpy_support import vtk_to_numpy

WIDTH, HEIGHT = 800, 600


def add_actor(renderer: Any, source: Any) -> Any:
    elevation = vtk.vtkElevationFilter(
        input_connection=source.GetOutputPort(), low_point=(0, 0, -1), high_point=(0, 0, 1)
    )
    actor = vtk.vtkActor(mapper=vtk.vtkPolyDataMapper(input_connection=elevation.GetOutputPort()))
    renderer.AddActor(actor)
    return actor.GetProperty()


def shape(function: Any, resolution: int) -> Any:
    return vtk.vtkParametricFunctionSource(
        parametric_function=function, u_resolution=resolution, v_resolution=resolution
    )


def surface(renderer: Any, window: Any) -> None:
    """A million triangles."""
    add_actor(renderer, shape(vtk.vtkParametricBoy(), 708)).SetSpecular(0.4)


def volume(renderer: Any, window: Any) -> None:
    source = vtk.vtkRTAnalyticSource(whole_extent=(-32, 31) * 3)
    colors, opacities = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, color, opacity in (60, (0, 0.2, 1), 0), (150, (0.2, 1, 0.5), 0.02), (260, (1, 0.2, 0), 0.4):
        colors.AddRGBPoint(value, *color)
        opacities.AddPoint(value, opacity)
    block = vtk.vtkVolume(mapper=vtk.vtkGPUVolumeRayCastMapper(input_connection=source.GetOutputPort()))
    block.GetMapper().AutoAdjustSampleDistancesOff()  # or it would draw more coarsely on the slower driver
    block.GetProperty().SetColor(colors)
    block.GetProperty().SetScalarOpacity(opacities)
    block.GetProperty().SetInterpolationTypeToLinear()
    renderer.AddVolume(block)


def points(renderer: Any, window: Any) -> None:
    appearance = add_actor(renderer, vtk.vtkPointSource(number_of_points=100_000, radius=1))
    appearance.SetPointSize(6)
    appearance.RenderPointsAsSpheresOn()


def peeling(renderer: Any, window: Any) -> None:
    add_actor(renderer, shape(vtk.vtkParametricKlein(), 100)).SetOpacity(0.5)
    window.SetMultiSamples(0)
    renderer.UseDepthPeelingOn()


def main() -> None:
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
    renderer = vtk.vtkRenderer(background=(0.15, 0.17, 0.22))
    window = vtk.vtkRenderWindow(off_screen_rendering=True, size=(WIDTH, HEIGHT))
    window.AddRenderer(renderer)
    {scene.__name__: scene for scene in (surface, volume, points, peeling)}[sys.argv[1]](renderer, window)
    renderer.ResetCamera()
    renderer.GetActiveCamera().Azimuth(30)
    renderer.GetActiveCamera().Elevation(25)
    renderer.GetActiveCamera().Zoom(1.3)
    renderer.ResetCameraClippingRange()
    pixels = vtk.vtkUnsignedCharArray()

    def draw() -> Any:
        window.Render()
        window.GetPixelData(0, 0, WIDTH - 1, HEIGHT - 1, True, pixels, 0)
        return vtk_to_numpy(pixels).reshape(HEIGHT, WIDTH, 3)[::-1]

    report(draw)


main()
