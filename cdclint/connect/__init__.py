"""What source and sink connectors share: config forms, Java regexes, transforms, converters."""
