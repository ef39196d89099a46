"""XML, TEI's or any other: read as prose, and tagged in place.

`lexing` cuts a file into tokens that join to give it again, `outline` pairs its tags, and
`reading` draws the prose out, a section at a time. `given` lays the file's own words and sentences
over the splitter's, `marked` has them tagged, and `weaving` puts the new tags among the old.
"""

from wordclass.formats.xml.marked import jobs
from wordclass.formats.xml.tei import XmlWriter as writer

__all__ = ["jobs", "writer"]
