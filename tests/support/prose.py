"""Made-up pages of running text, as PAGE XML with lines and no table."""

from xml.sax.saxutils import escape

ARRIVALS_AND_DEPARTURES = """År 1805
1. Den 3 Mars inflyttade Drengen Johan Mattsson ifrån
Kimito socken, försedd med behörig attest.
2. Den 14 Maj afgick Pigan Maria Lisa Hindriksdotter till Åbo.
3. Torparen Anders Ersson Lindroos med hustru Caisa Johans-
dotter och 2 barn flyttade den 2 November till Pemar
församling.
4. Samma dag ankom Enkan Anna Sjöberg från Halikko.
År 1806
1. Den 9 Januari utflyttade Skomakaren Gustaf Ekblom
till Tammela."""


def page_xml(*pages, outlined=True, size=None):
    """Each of `pages` has a line of text on each line. A tab parts what stands in the margin."""

    def line(text, left, top):
        right, bottom = left + 18 * len(text), top + 50
        coords = f'<Coords points="{left},{top} {right},{top} {right},{bottom} {left},{bottom}"/>'
        reading = f"<TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv>"
        return f"<TextLine>{coords * outlined}{reading}</TextLine>"

    def region(text, left):
        lines = ""
        for at, written in enumerate(text.splitlines()):
            *margin, own = written.split("\t")
            lines += "".join(
                line(part, left + 130 * n, 100 + 60 * at) for n, part in enumerate(margin) if part
            )
            lines += line(own, left + 130 * len(margin), 100 + 60 * at)
        return f"<TextRegion>{lines}</TextRegion>"

    width, height = size or (1600 * len(pages), 2200)
    return (
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<Page imageFilename="page.jpg" imageWidth="{width}" imageHeight="{height}">'
        f"{''.join(region(text, 60 + 1600 * at) for at, text in enumerate(pages))}</Page></PcGts>"
    ).encode()
