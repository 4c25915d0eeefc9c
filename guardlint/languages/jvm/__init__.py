"""Java and Kotlin."""

from guardlint.languages.jvm import java, kotlin

LANGUAGES = (*java.LANGUAGES, *kotlin.LANGUAGES)
