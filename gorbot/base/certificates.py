"""Saying why a server's certificate was refused, and what will mend it, for IRC and mail alike."""

import ssl

# OpenSSL's X509_V_ERR codes.
_OUT_OF_DATE = (9, 10)
_UNKNOWN_SIGNER = (2, 7, 18, 19, 20, 21)
_OTHER_NAME = (62, 64)
_BADLY_MADE = range(78, 95)  # what the strict check finds, which Python 3.13 turned on


def distrust(error: ssl.SSLCertVerificationError, has_ca_file: bool) -> str:
    """Give the cause and its cure, as the rest of a sentence that begins "the certificate"."""
    code = error.verify_code
    if code in _OUT_OF_DATE:
        cure = "Have it renewed, or put this machine's clock right"
    elif code in _OTHER_NAME:
        cure = "Set `host` to a name that is on the certificate"
    elif code in _UNKNOWN_SIGNER and has_ca_file:
        cure = "`ca_file` does not hold the CA that signed it"
    elif code in _UNKNOWN_SIGNER:
        cure = "For a private CA, set ca_file"
    elif code in _BADLY_MADE:
        cure = (
            "It or its CA lacks an extension that Python 3.13 and later require. With openssl, make the CA again "
            "with `-addext keyUsage=critical,keyCertSign`, and sign the server's certificate with "
            "`authorityKeyIdentifier=keyid` in its -extfile"
        )
    else:
        cure = "Ask whoever runs the server for a new certificate"
    return f"is not trusted ({error.verify_message}). {cure}"
