"""`readback demo`: a made-up class, taken through a whole cycle in a scratch folder."""
