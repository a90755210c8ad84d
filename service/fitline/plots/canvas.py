"""A matplotlib figure with pixel coordinates, encoded as SVG or PNG.

It uses no `Axes`: creating one and laying out its ticks takes longer than the rest of a small plot.
"""

# mypy: allow-untyped-calls

import io
from typing import Any, Literal
from xml.sax.saxutils import escape

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import ArrayLike, NDArray

from fitline.formatting import replace_unprintable
from fitline.plots.size import compute_zoom
from fitline.plots.text import Align, build_text_path, get_font

type ImageFormat = Literal["svg", "png"]
type Box = tuple[float, float, float, float]

FOREGROUND_COLOR = "#1f2933"

# Matplotlib resamples an image at about 40 bytes a pixel. A mesh is slower, but needs no buffer.
_MAX_RESAMPLED_PIXELS = 3_000_000
_POINTS_PER_INCH = 72
_PNG_COMPRESSION_LEVEL = 1

# rcParams is global, so it is set only on import, where threads cannot race. Any matplotlibrc is ignored.
matplotlib.rcdefaults()
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fitline", "text.parse_math": False})


class Canvas:
    """The origin is at the bottom left. Later shapes are drawn over earlier ones."""

    def __init__(self, width: int, height: int, image_format: ImageFormat) -> None:
        self._size, self._format = (width, height), image_format
        zoom = compute_zoom(width, height)
        self.width, self.height = width / zoom, height / zoom
        dpi = _POINTS_PER_INCH * zoom
        # Matplotlib truncates inches × dpi, so without the epsilon the PNG could lose a pixel.
        self._figure = Figure(((width + 1e-6) / dpi, (height + 1e-6) / dpi), dpi, facecolor="white")
        self._pixel_transform = Affine2D().scale(1 / _POINTS_PER_INCH) + self._figure.dpi_scale_trans
        self._clip_box: TransformedBbox | None = None
        self._text_paths_by_color: dict[str, list[Path]] = {}

    def set_clip_box(self, box: Box | None) -> None:
        self._clip_box = self._create_bbox(box) if box else None

    def draw_line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self._add_artist(Line2D(x, y, **style))

    def draw_polygon(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self._add_artist(Polygon(np.column_stack([x, y]), **style))

    def draw_image(self, colors: NDArray[np.uint8], box: Box) -> None:
        if self._format == "png" and self._size[0] * self._size[1] > _MAX_RESAMPLED_PIXELS:
            self._draw_mesh(colors, box)
            return
        image = BboxImage(self._create_bbox(box), interpolation="nearest", origin="lower")
        image.set_data(colors)
        self._add_artist(image)

    def _draw_mesh(self, colors: NDArray[np.uint8], box: Box) -> None:
        (left, bottom, right, top), (row_count, column_count, _) = box, colors.shape
        edges = np.meshgrid(
            np.linspace(left, right, column_count + 1), np.linspace(bottom, top, row_count + 1)
        )
        face_colors = colors.reshape(row_count * column_count, -1) / 255
        mesh = QuadMesh(np.dstack(edges), antialiased=False, facecolors=face_colors, edgecolors="none")
        self._add_artist(mesh)

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        color: str = FOREGROUND_COLOR,
        align: Align = "left",
        rotation: int = 0,
    ) -> None:
        if self._format == "png":
            path = build_text_path(x, y, text, size, align, rotation)
            self._text_paths_by_color.setdefault(color, []).append(path)
            return
        style: dict[str, Any] = {"ha": align, "rotation": rotation, "rotation_mode": "anchor", "color": color}
        self._add_artist(Text(x, y, replace_unprintable(text), font=get_font(size), **style))

    def encode_image(self, title: str, description: str) -> bytes:
        encode = self._encode_png if self._format == "png" else self._encode_svg
        return encode(replace_unprintable(title), replace_unprintable(description))

    def _encode_png(self, title: str, description: str) -> bytes:
        # One compound path per color renders much faster than `Text`, which draws glyph by glyph.
        for color, paths in self._text_paths_by_color.items():
            self._add_artist(PathPatch(Path.make_compound_path(*paths), color=color, linewidth=0, snap=False))
        output = io.BytesIO()
        FigureCanvasAgg(self._figure).print_png(
            output,
            metadata={"Software": None, "Title": title, "Description": description},
            pil_kwargs={"compress_level": _PNG_COMPRESSION_LEVEL},
        )
        return output.getvalue()

    def _encode_svg(self, title: str, description: str) -> bytes:
        output = io.BytesIO()
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        FigureCanvasSVG(self._figure).print_svg(output, metadata=no_metadata)
        # Replace matplotlib's root element, which gives its size in points and has no <desc>.
        root = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
            f'width="{self._size[0]}" height="{self._size[1]}" '
            f'viewBox="0 0 {self.width:g} {self.height:g}">\n'
            f" <title>{escape(title)}</title>\n <desc>{escape(description)}</desc>"
        )
        body = output.getvalue().partition(b"<svg ")[2].partition(b">")[2]
        return root.encode() + body.replace(b"'DejaVu Sans'", b"'DejaVu Sans', Verdana, sans-serif")

    def _create_bbox(self, box: Box) -> TransformedBbox:
        return TransformedBbox(Bbox.from_extents(*box), self._pixel_transform)

    def _add_artist(self, artist: Artist) -> None:
        artist.set_transform(self._pixel_transform)
        artist.set_zorder(1)
        artist.set_clip_box(self._clip_box)
        self._figure.add_artist(artist)
