# Turkey and Poli's observer.
_target_: analysis.Observer
