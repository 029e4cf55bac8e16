<c>
<DOC DOCID="d"><EM CATEG="LOCAL">Braga</EM> e <EM CATEG="PESSOA">Ana</EM></DOC>
</c>