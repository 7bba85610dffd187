"""Why a provider's or an LMS's answer was not taken, in words that name the option to mend."""

from json import JSONDecodeError

import jwt
from ltiauthenticator.lti13.error import ValidationError
from tornado.httpclient import HTTPClientError

SETUP = "Tell your instructor, who should check “readback hub setup {}”, and restart the Hub."
BAD_LAUNCH = (ValidationError, JSONDecodeError, ConnectionError)
"""The last two come from fetching the LMS's keys."""
CLAIMS = {
    jwt.InvalidIssuerError: ("iss", "calls itself", "--issuer"),
    jwt.InvalidAudienceError: ("aud", "gives this Hub the client id", "--client-id"),
}


def of_provider(error: HTTPClientError | OSError) -> str:
    """The Hub's own request failed, after the person had logged in at their OpenID provider."""
    reply = error.response if isinstance(error, HTTPClientError) else None
    if reply is None or reply.code >= 500:
        return f"This Hub could not reach your institution's login ({error}). Try again later."
    if b"invalid_grant" in reply.body:
        return "This login took too long, or was used already. Log in again."
    return (
        f"Your institution's login refused this Hub ({error}), so the client's id or secret may "
        f"be wrong or out of date. {SETUP.format('--client-id ID --secret-file FILE')}"
    )


def of_launch(error: Exception, token: str) -> str:
    """The signature is checked before the claims, so a claim that is shown is the LMS's own."""
    cause = error.__context__ if isinstance(error, ValidationError) else error
    for kind, (claim, words, option) in CLAIMS.items():
        if isinstance(cause, kind):
            sent = jwt.decode(token, options={"verify_signature": False}).get(claim)
            return f"The LMS {words} {sent}, but this Hub expects another. {SETUP.format(option)}"
    if isinstance(cause, jwt.ImmatureSignatureError | jwt.ExpiredSignatureError):
        return (
            "This launch is out of date. Follow the link again. If that fails too, tell your "
            "instructor that the Hub's clock and the LMS's disagree."
        )
    keys = (jwt.PyJWKClientError, jwt.PyJWKSetError, jwt.InvalidSignatureError)
    if cause is error or isinstance(cause, keys):
        return f"This Hub could not get the LMS's key ({cause}). {SETUP.format('--keys-url')}"
    return f"The LMS's launch is not valid ({error}). Tell your instructor."
